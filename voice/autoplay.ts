/** Between them, these are a gesture in every browser, by mouse, finger or key. */
const GESTURES = ["pointerdown", "pointerup", "touchend", "keydown"];

/**
 * Starts a context now if the browser's autoplay rules allow, and else at the player's next gesture.
 * It does so again after an interruption, such as a phone call, until `signal` is aborted.
 */
export function keepRunning(context: AudioContext, signal: AbortSignal): void {
  // It rejects only if the context is closed meanwhile.
  const resume = () => void (context.state === "running" || context.resume().catch(() => {}));

  for (const gesture of GESTURES) addEventListener(gesture, resume, { capture: true, signal });
  resume();
}
