// Ways to be woken after a few milliseconds. A hidden tab's own timers ring once a second at best.

/** An alarm that rings this many milliseconds late is being slowed. */
const SLOWED_MS = 500;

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
 * The timeout of a wait on shared memory that nobody notifies. No content security policy governs
 * it, and Chromium does not slow it. Firefox does, and then it fails.
 */
export function atomicsAlarm(ring: () => void, fail: () => void): Alarm {
  // WebAssembly hands out shared memory even to a page that is not cross-origin isolated.
  const { buffer } = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  const cell = new Int32Array(buffer);
  let lateRings = 0;
  let disposed = false;

  function wake(due: number): void {
    if (disposed) return;

    // One late ring may be the page's own long task.
    lateRings = performance.now() - due > SLOWED_MS ? lateRings + 1 : 0;
    if (lateRings < 2) ring();
    else fail();
  }

  return {
    set(milliseconds) {
      const due = performance.now() + milliseconds;
      const { value } = Atomics.waitAsync(cell, 0, 0, Math.max(1, milliseconds));
      void Promise.resolve(value).then(() => wake(due));
    },
    dispose: () => void (disposed = true),
  };
}

/**
 * A message that the page passes to itself until the time has come. Nothing forbids or slows that,
 * but it keeps a processor core busy, so it is the last resort.
 */
export function busyAlarm(ring: () => void): Alarm {
  const { port1: inbox, port2: outbox } = new MessageChannel();
  let due = 0;
  inbox.onmessage = () => performance.now() < due ? outbox.postMessage(0) : ring();

  return {
    set(milliseconds) {
      due = performance.now() + milliseconds;
      outbox.postMessage(0);
    },
    dispose() {
      inbox.onmessage = null;
      inbox.close();
    },
  };
}
