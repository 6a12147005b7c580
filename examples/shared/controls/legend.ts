import { element } from "../page/dom.ts";
import type { Controls } from "./controls.ts";
import { type DeviceKind, entriesOf } from "./device.ts";

const AXES = {
  keyboard: [["WASD", "Move"], ["Mouse / arrows", "Look"]],
  gamepad: [["Left stick", "Move"], ["Right stick", "Look"]],
  touch: [],
};

/** Shows the keys on screen. Call the result each frame, to follow the device in use. */
export function addLegend<Action extends string>(controls: Controls<Action>): () => void {
  const legend = document.body.appendChild(element("ul", { className: "legend" }));
  let shown: DeviceKind | undefined;

  return () => {
    const { device, bindings } = controls;
    if (shown === device) return;
    document.body.dataset.device = shown = device;

    const actions = entriesOf(bindings).map(([name, { label }]) => [controls.nameOf(name), label]);
    legend.replaceChildren(
      ...[...AXES[device], ...actions].flatMap(([key, label]) =>
        key && label ? element("li", {}, element("kbd", {}, key), label) : []
      ),
    );
  };
}
