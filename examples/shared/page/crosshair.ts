// The middle of the screen: where the player aims, what they could do there, and why they could not.

import { element, setText } from "./dom.ts";

const HINT_MILLISECONDS = 1800;

/** A key, and what it would do. */
export type Prompt = readonly [key: string, label: string];

export class Crosshair {
  readonly #dot = element("div", { className: "dot" });
  readonly #prompts = element("div", { className: "prompts" });
  readonly #hint = element("p", { className: "hint", role: "status" });
  #shown = "";
  #hintTimer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    const parts = [this.#dot, this.#prompts, this.#hint];
    document.body.append(element("div", { className: "crosshair" }, ...parts));
  }

  /** `gauge`, from 0 to 1, fills a ring round the dot. */
  show(prompts: readonly Prompt[], gauge = 0): void {
    this.#dot.style.setProperty("--gauge", `${gauge}turn`);
    if (prompts.join() === this.#shown) return;

    this.#shown = prompts.join();
    this.#dot.classList.toggle("active", prompts.length > 0);
    this.#prompts.replaceChildren(
      ...prompts.map(([key, label]) => element("p", {}, element("kbd", {}, key), label)),
    );
  }

  hint(text: string): void {
    setText(this.#hint, text);
    clearTimeout(this.#hintTimer);
    this.#hintTimer = setTimeout(() => setText(this.#hint, ""), HINT_MILLISECONDS);
  }
}
