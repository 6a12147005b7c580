import type { Clock } from "../transport/transport.ts";
import {
  type Alarm,
  type AlarmKind,
  atomicsAlarm,
  busyAlarm,
  timerAlarm,
  workerAlarm,
} from "./alarms.ts";

const PULSE_MS = 1000 / 60;

/** What keeps a hidden tab going, best first. The last is always allowed. */
const HIDDEN_ALARMS: readonly AlarmKind[] = [workerAlarm, atomicsAlarm, busyAlarm];

/** Real time, with pulses that keep their rate in a hidden tab. */
export function systemClock(): Clock {
  return {
    now: () => performance.now(),
    start: ({ pulse, suspend }) =>
      typeof document === "undefined" ? beat([timerAlarm], pulse) : beatInPage(pulse, suspend),
  };
}

function beatInPage(pulse: () => void, suspend: () => void): () => void {
  // A page that is never hidden starts no worker.
  const start = () => beat(document.hidden ? HIDDEN_ALARMS : [timerAlarm], pulse);
  let stop = start();

  const listening = new AbortController();
  const { signal } = listening;

  document.addEventListener("visibilitychange", () => {
    stop();
    stop = start();
    if (document.hidden && suspendsHiddenPages()) suspend();
  }, { signal });
  document.addEventListener("freeze", () => suspend(), { signal });

  // In the capture phase, so that the room has its last word before the links close.
  addEventListener("pagehide", () => suspend(), { signal, capture: true });

  return () => {
    listening.abort();
    stop();
  };
}

/** Phones and tablets stop a page soon after hiding it, often with no further event. */
function suspendsHiddenPages(): boolean {
  const { userAgent, maxTouchPoints } = navigator;

  // An iPad calls itself a Mac, but no Mac has a touch screen.
  const isIpad = userAgent.includes("Macintosh") && maxTouchPoints > 1;
  return isIpad || /Android|iPhone|iPad|Mobile/.test(userAgent);
}

/** Pulses on the first kind of alarm that works, until the returned function is called. */
function beat(kinds: readonly AlarmKind[], pulse: () => void): () => void {
  const untried = [...kinds];
  let alarm: Alarm | undefined;
  let due = performance.now();

  function arm(): void {
    // Counting from when the last was due keeps the rate exact. Pulses that were missed are dropped.
    const now = performance.now();
    due = Math.max(due + PULSE_MS, now);
    alarm?.set(due - now);
  }

  function ring(): void {
    // Armed first, so that a pulse may throw, or stop the beat.
    arm();
    pulse();
  }

  function tryNext(): void {
    alarm?.dispose();
    const kind = untried.shift();

    try {
      alarm = kind?.(ring, tryNext);
      arm();
    } catch {
      tryNext();
    }
  }

  tryNext();
  return () => alarm?.dispose();
}
