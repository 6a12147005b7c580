// Ways to be woken after a few milliseconds. A hidden tab's own timers ring once a second at best.

/** Rings once for each `set`. It is not set again before it has rung. */
export interface Alarm {
  set(milliseconds: number): void;
  /** Frees it. It never rings afterwards. */
  dispose(): void;
}

/** Makes an alarm. If the page does not allow this kind, it throws, or calls `fail` later. */
export type AlarmKind = (ring: () => void, fail: () => void) => Alarm;

/** The runtime's own timer. */
export function timerAlarm(ring: () => void): Alarm {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    set: (milliseconds) => void (timer = setTimeout(ring, milliseconds)),
    dispose: () => clearTimeout(timer),
  };
}

/** A worker's timer, which no browser slows. A content security policy may forbid the worker. */
export function workerAlarm(ring: () => void, fail: () => void): Alarm {
  const source = "onmessage = ({ data }) => setTimeout(() => postMessage(0), data);";
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

  let worker: Worker;
  try {
    worker = new Worker(url);
  } catch (error) {
    URL.revokeObjectURL(url);
    throw error;
  }
  worker.onmessage = ring;
  worker.onerror = fail;

  return {
    set: (milliseconds) => worker.postMessage(milliseconds),
    dispose() {
      worker.onmessage = worker.onerror = null;
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}

/**
 * The timeout of a wait on shared memory that nobody notifies. The script engine runs it, not the
 * page's timer queue, and no content security policy governs it.
 */
export function atomicsAlarm(ring: () => void): Alarm {
  // WebAssembly hands out shared memory even to a page that is not cross-origin isolated.
  const cell = new Int32Array(
    new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer,
  );
  let disposed = false;

  return {
    set(milliseconds) {
      const { value } = Atomics.waitAsync(cell, 0, 0, Math.max(1, milliseconds));
      void Promise.resolve(value).then(() => disposed || ring());
    },
    dispose: () => void (disposed = true),
  };
}
