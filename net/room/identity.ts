import type { Memory } from "../transport/transport.ts";
import type { Hello } from "./messages.ts";

/**
 * What lets this page claim its player again: on a fresh link, or after a reload. It is kept as
 * `in-use:<secret>`, and as `set-down:<secret>` once the page has said that it is going.
 */
export class Identity {
  secret: string | null = null;
  claim: Hello["claim"] = "new";

  readonly #memory: Memory | undefined;
  readonly #key: string;

  constructor(memory: Memory | undefined, code: string) {
    this.#memory = memory;
    this.#key = `player:${code}`;

    const kept = memory?.get(this.#key)?.match(/^(in-use|set-down):([0-9a-f]{32})$/);
    if (!kept) return;
    this.secret = kept[2];
    this.claim = kept[1] === "set-down" ? "reload" : "copy";
  }

  confirm(secret: string): void {
    this.secret = secret;
    this.claim = "resume";
    this.#memory?.set(this.#key, `in-use:${secret}`);
  }

  setDown(): void {
    if (this.secret) this.#memory?.set(this.#key, `set-down:${this.secret}`);
  }

  forget(): void {
    this.#memory?.set(this.#key, undefined);
  }
}
