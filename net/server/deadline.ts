/** Waits for `work`, but for no more than `milliseconds`, and leaves no timer behind. */
export async function waitAtMost(milliseconds: number, work: Promise<unknown>): Promise<void> {
  const { promise: late, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, milliseconds);
  try {
    await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** The result of `work`. Throws if it takes more than `milliseconds`, or once `signal` aborts. */
export async function within<T>(
  milliseconds: number,
  work: T | Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const { promise: givenUp, reject } = Promise.withResolvers<never>();
  const late = () => reject(new Error(`There was no answer in ${milliseconds / 1000} s.`));
  const timer = setTimeout(late, milliseconds);
  signal?.addEventListener("abort", () => reject(signal.reason));
  try {
    return await Promise.race([work, givenUp]);
  } finally {
    clearTimeout(timer);
  }
}
