// Keys, and the mouse while the canvas has locked it.

import { type Bindings, entriesOf, type Poll, type Press, type Surface } from "./device.ts";

const RADIANS_PER_PIXEL = 0.0022;

/** The yaw and the pitch that each arrow turns toward. */
const ARROWS: Readonly<Record<string, [number, number]>> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** How far an arrow has turned the view. It starts slowly, so that a tap is a fine adjustment. */
function radiansAfter(milliseconds: number): number {
  const seconds = milliseconds / 1000;
  return 0.6 * seconds + 1.6 * Math.max(0, seconds - 0.15);
}

export function keyboard<Action extends string>(
  { canvas, signal }: Surface,
  bindings: Bindings<Action>,
  press: Press<Action>,
): Poll {
  /** Since when each key has been down, and how far it has turned the view. */
  const down = new Map<string, { since: number; turned: number }>();
  const actions = new Map(
    entriesOf(bindings).flatMap(([action, { keys }]) => keys.map((key) => [key, action] as const)),
  );
  let yaw = 0, pitch = 0;

  // Arrows go by the events' own times, so that they turn as far at any frame rate.
  function turn(code: string, now: number): void {
    const key = down.get(code);
    if (!key || !(code in ARROWS)) return;
    const step = radiansAfter(now - key.since) - key.turned;
    key.turned += step;
    yaw += ARROWS[code][0] * step;
    pitch += ARROWS[code][1] * step;
  }

  function change(code: string, isDown: boolean, now: number): void {
    if (isDown === down.has(code)) return;
    turn(code, now);
    if (isDown) down.set(code, { since: now, turned: 0 });
    else down.delete(code);
    if (actions.has(code)) press(actions.get(code)!, isDown);
  }

  function listen<Name extends keyof WindowEventMap>(
    name: Name,
    listener: (event: WindowEventMap[Name]) => void,
  ): void {
    addEventListener(name, listener, { signal });
  }

  listen("keydown", (event) => {
    const { code, target } = event;
    const isForPage = target instanceof Element &&
      target.closest(code === "Space" ? "input, dialog, button" : "input, dialog");
    if (isForPage || event.ctrlKey || event.metaKey || event.altKey) return;

    if (actions.has(code) || code in ARROWS) event.preventDefault();
    change(code, true, event.timeStamp);
  });
  listen("keyup", ({ code, timeStamp }) => change(code, false, timeStamp));
  listen("blur", ({ timeStamp }) => {
    for (const code of down.keys()) change(code, false, timeStamp);
  });

  const isLocked = () => document.pointerLockElement === canvas;
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("mousedown", ({ button, timeStamp }) => {
    if (isLocked()) change(`Mouse${button}`, true, timeStamp);
    // A browser refuses the lock just after Escape. The next click gets it.
    else canvas.requestPointerLock?.()?.catch(() => {});
  });
  listen("mouseup", (event) => change(`Mouse${event.button}`, false, event.timeStamp));
  listen("mousemove", ({ movementX, movementY }) => {
    if (!isLocked()) return;
    yaw -= movementX * RADIANS_PER_PIXEL;
    pitch -= movementY * RADIANS_PER_PIXEL;
  });

  return (axes) => {
    for (const code in ARROWS) turn(code, performance.now());
    axes.forward += Number(down.has("KeyW")) - Number(down.has("KeyS"));
    axes.right += Number(down.has("KeyD")) - Number(down.has("KeyA"));
    axes.yaw += yaw;
    axes.pitch += pitch;
    yaw = pitch = 0;
  };
}

/** What is printed on a key. */
export function keyName(code: string): string {
  const names: Record<string, string> = { Mouse0: "Click", Mouse2: "Right click", Backquote: "`" };
  return names[code] ?? code.replace(/^(Key|Digit)|(Left|Right)$/, "");
}
