import { button } from "./controls.ts";
import { element } from "./element.ts";

/** Where two columns do not fit: a row of buttons, which shows one panel at a time. */
export class Tabs {
  readonly element: HTMLElement = element("nav", "buttons");
  readonly #onChoice: () => void;
  #chosen = "Link";
  /** Kept between refreshes, or a press that spans one would be lost. */
  #buttons = new Map<string, HTMLElement>();

  constructor(onChoice: () => void) {
    this.#onChoice = onChoice;
  }

  /** Hides all of `sections` but the chosen one, or if the tabs are not in use, shows them all. */
  refresh(sections: readonly HTMLElement[], isInUse: boolean): void {
    const titles = sections.map((section) => section.querySelector("h2")!.textContent);
    if (titles.join() !== [...this.#buttons.keys()].join()) {
      this.#buttons = new Map(titles.map((title) => [title, this.#button(title)]));
      this.element.replaceChildren(...this.#buttons.values());
    }

    const shown = titles.includes(this.#chosen) ? this.#chosen : titles[0];
    for (const [title, tab] of this.#buttons) tab.ariaPressed = String(title === shown);
    sections.forEach((section, index) => section.hidden = isInUse && titles[index] !== shown);
    this.element.hidden = !isInUse;
  }

  #button(title: string): HTMLElement {
    return button(title, () => {
      this.#chosen = title;
      this.#onChoice();
    });
  }
}
