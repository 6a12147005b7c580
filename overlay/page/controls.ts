// The only parts of the overlay that take input.

import type { ConditionedTransport } from "../../net/mod.ts";
import { milliseconds, percent } from "../panel.ts";
import { element, section } from "./element.ts";

/** A panel of controls. `refresh` shows changes that code has made. */
export interface Controls {
  readonly element: HTMLElement;
  refresh(): void;
}

const SLIDERS = [
  { figure: "roundTrip", label: "delay", max: 0.6, step: 0.01, format: milliseconds },
  { figure: "jitter", label: "jitter", max: 0.1, step: 0.005, format: milliseconds },
  { figure: "loss", label: "loss", max: 0.3, step: 0.005, format: percent },
] as const;

const PRESETS = {
  "None": { roundTrip: 0, jitter: 0, loss: 0 },
  "Far": { roundTrip: 0.15, jitter: 0.02, loss: 0.02 },
  "Awful": { roundTrip: 0.3, jitter: 0.06, loss: 0.1 },
};

const PRESSES = ["pointerdown", "mousedown", "touchstart", "click"];
const MOVES = ["pointermove", "mousemove", "touchmove"];

export function networkControls(transport: ConditionedTransport): Controls {
  function change(figures: Partial<ConditionedTransport["conditions"]>): void {
    transport.setLink({ ...transport.conditions, ...figures });
    refresh();
  }

  const sliders = SLIDERS.map(({ figure, label, max, step, format }) => {
    const input = control(element("input", "")), output = element("output", "");
    Object.assign(input, { type: "range", min: "0", max: String(max), step: String(step) });
    input.ariaLabel = label;
    input.addEventListener("input", () => change({ [figure]: input.valueAsNumber }));
    return {
      element: element("label", "", element("span", "", label), input, output),
      refresh() {
        input.valueAsNumber = transport.conditions[figure];
        output.textContent = format(transport.conditions[figure]);
      },
    };
  });
  const refresh = () => sliders.forEach((slider) => slider.refresh());

  const buttons = element(
    "div",
    "buttons",
    ...Object.entries(PRESETS).map(([name, figures]) => button(name, () => change(figures))),
    button("Stall 2 s", () => transport.stall(2)),
  );
  const rows = sliders.map((slider) => slider.element);
  return { element: section("Bad network", "added to the real one", ...rows, buttons), refresh };
}

export function colliderControls(shown: { colliders: boolean }): Controls {
  const toggle = button("Colliders", () => {
    shown.colliders = !shown.colliders;
    refresh();
  });
  const refresh = () => void (toggle.ariaPressed = String(shown.colliders));
  return { element: section("Draw", "", element("div", "buttons", toggle)), refresh };
}

export function button(name: string, press: () => void): HTMLButtonElement {
  const made = control(element("button", "", name));
  made.type = "button";
  made.addEventListener("click", press);
  return made;
}

/**
 * A press on a control is not the game's, nor is a drag that began there. Every key is: Tab must not
 * bring the focus here.
 */
function control<Made extends HTMLElement>(made: Made): Made {
  function on(names: readonly string[], listener: (event: Event) => void): void {
    for (const name of names) made.addEventListener(name, listener);
  }
  let isPressed = false;

  made.tabIndex = -1;
  on(PRESSES, (event) => event.stopPropagation());
  on(MOVES, (event) => isPressed && event.stopPropagation());
  on(["pointerdown"], () => isPressed = true);
  on(["pointerup", "pointercancel", "pointerleave"], () => isPressed = false);
  on(["pointerup", "pointercancel"], () => made.blur());
  return made;
}
