// A stick under the left thumb, wherever it lands; the view under the right; and a button an action.

import { element } from "../page/dom.ts";
import { type Bindings, entriesOf, type Poll, type Press } from "./device.ts";

/** The stick's travel, in pixels. */
const THROW = 50;

const RADIANS_PER_PIXEL = 0.006;

export function touch<Action extends string>(
  canvas: HTMLElement,
  bindings: Bindings<Action>,
  press: Press<Action>,
): Poll {
  const stick = element("div", { className: "stick" });
  const buttons = entriesOf(bindings).flatMap(([action, { touch }]) => {
    if (touch === undefined) return [];
    return element("button", {
      onpointerdown: () => press(action, true),
      onpointerleave: () => press(action, false),
    }, touch);
  });
  const pad = element("div", { className: "buttons" }, ...buttons);
  document.body.append(element("div", { className: "touch" }, stick, pad));

  /** For each finger: where the stick's began, or where one that turns the view last was. */
  const fingers = new Map<number, { isStick: boolean; x: number; y: number }>();
  let forward = 0, right = 0, yaw = 0, pitch = 0;

  function tilt(x: number, y: number): void {
    const length = Math.max(THROW, Math.hypot(x, y));
    [right, forward] = [x / length, -y / length];
    stick.style.setProperty("--tilt", `${right * THROW}px ${-forward * THROW}px`);
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "touch") return;
    // Or the browser would go on to send a mouse click.
    event.preventDefault();
    const { pointerId, clientX: x, clientY: y } = event;
    fingers.set(pointerId, { isStick: x < innerWidth / 2, x, y });
  });

  canvas.addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
    const finger = fingers.get(pointerId);
    if (!finger) return;
    if (finger.isStick) return tilt(x - finger.x, y - finger.y);

    yaw -= (x - finger.x) * RADIANS_PER_PIXEL;
    pitch -= (y - finger.y) * RADIANS_PER_PIXEL;
    Object.assign(finger, { x, y });
  });

  for (const name of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(name, ({ pointerId }) => {
      if (fingers.get(pointerId)?.isStick) tilt(0, 0);
      fingers.delete(pointerId);
    });
  }

  return (axes) => {
    axes.forward += forward;
    axes.right += right;
    axes.yaw += yaw;
    axes.pitch += pitch;
    yaw = pitch = 0;
  };
}
