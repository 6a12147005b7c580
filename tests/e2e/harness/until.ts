/** Polls until `read` gives something truthy, and returns it. The limit only ends a hung test. */
export async function until<T>(
  what: string,
  read: () => T | Promise<T>,
  limitSeconds = 40,
): Promise<Exclude<NonNullable<T>, false>> {
  const deadline = performance.now() + limitSeconds * 1000;

  while (performance.now() < deadline) {
    const value = await read();
    if (value) return value as Exclude<NonNullable<T>, false>;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  throw new Error(`Waited ${limitSeconds} s in vain for ${what}.`);
}
