import type { CameraMatrices, Projection } from "../api.ts";
import type { Monitor } from "../monitor.ts";
import { panelsOf, refusalLine } from "../panels.ts";
import type { Refusal } from "../request_log.ts";
import { WorldCanvas } from "../world/canvas.ts";
import { colliderControls, type Controls, networkControls } from "./controls.ts";
import { element } from "./element.ts";
import { panelElement } from "./panel_element.ts";
import { STYLE } from "./style.ts";
import { Tabs } from "./tabs.ts";

/** In CSS pixels: the least width in which two columns can be read. */
const TWO_COLUMNS = 600;

/** The overlay's elements. They are in a shadow root, so its styles and the game's never meet. */
export class Page {
  readonly #monitor: Monitor;
  readonly #host = document.createElement("ropekit-overlay");
  readonly #panels = { left: element("div", ""), right: element("div", "") };
  readonly #sides = [
    element("div", "side", this.#panels.left),
    element("div", "side right", this.#panels.right),
  ];
  readonly #tabs = new Tabs(() => this.refresh());
  readonly #frame = element("div", "frame", this.#tabs.element, ...this.#sides);
  readonly #refusals = element("div", "refusals");
  readonly #controls: Controls[] = [];
  readonly #world: WorldCanvas;
  #shownRefusals = new Map<Refusal, HTMLElement>();

  constructor(monitor: Monitor) {
    const { room, settings } = monitor, { parent, transport } = settings;
    this.#monitor = monitor;

    const [left, right] = this.#sides;
    const addControls = (side: HTMLElement, controls: Controls) => {
      side.append(controls.element);
      this.#controls.push(controls);
    };
    if (room.physics) addControls(left, colliderControls(settings));
    if (transport) addControls(right, networkControls(transport));

    const canvas = element("canvas", "world"), sheet = new CSSStyleSheet();
    this.#world = new WorldCanvas(canvas, monitor);
    sheet.replaceSync(STYLE);
    const root = this.#host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(element("div", "overlay", canvas, this.#frame, this.#refusals));

    Object.assign(this.#host.style, {
      position: parent ? "absolute" : "fixed",
      inset: "0",
      zIndex: "1000",
      pointerEvents: "none",
    });
    (parent ?? document.body ?? document.documentElement).append(this.#host);
  }

  refresh(): void {
    const panels = panelsOf(this.#monitor);
    for (const side of ["left", "right"] as const) {
      this.#panels[side].replaceChildren(
        ...panels.filter((panel) => panel.side === side).map(panelElement),
      );
    }
    for (const controls of this.#controls) controls.refresh();

    const isNarrow = this.#frame.clientWidth < TWO_COLUMNS;
    this.#frame.classList.toggle("tabbed", isNarrow);
    this.#tabs.refresh([...this.#frame.querySelectorAll("section")], isNarrow);

    // Scrolling would take the game's input, so a column that is too tall for its place shrinks.
    const scales = this.#sides.map((side) => Math.min(1, side.clientHeight / side.scrollHeight));
    this.#sides.forEach((side, index) => side.style.scale = String(scales[index] || 1));
  }

  /** What cannot wait for a refresh. */
  drawFrame(camera: CameraMatrices | Projection | undefined): void {
    this.#world.draw(camera);

    const { refusals } = this.#monitor.requests, shown = this.#shownRefusals;
    if (refusals.length === 0 && shown.size === 0) return;
    this.#shownRefusals = new Map(refusals.map((refusal) => {
      const line = shown.get(refusal) ?? element("div", "", refusalLine(refusal));
      // It stays fully readable for the first half of its time.
      line.style.opacity = Math.min(1, 2 * refusal.strength).toFixed(2);
      return [refusal, line];
    }));
    this.#refusals.replaceChildren(...this.#shownRefusals.values());
  }

  dispose(): void {
    this.#host.remove();
  }
}
