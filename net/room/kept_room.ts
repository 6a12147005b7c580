import type { Memory } from "../transport/transport.ts";

/**
 * What a host that is alone keeps over a reload, to open its room again under the same code. Nobody
 * can take the room over, and the invite may already be sent.
 */
export class KeptRoom {
  /** The session's credentials, while the page that kept them may be gone. */
  credentials: string | undefined;

  readonly #memory: Memory | undefined;
  readonly #key: string;

  constructor(memory: Memory | undefined, game: string) {
    this.#memory = memory;
    this.#key = `room:${game}`;
    this.credentials = memory?.get(this.#key);
  }

  keep(credentials: string | undefined): void {
    this.credentials = credentials;
    this.#memory?.set(this.#key, credentials);
  }

  /** The page lives on. A copy of its tab must not find them. */
  forget(): void {
    if (this.credentials !== undefined) this.keep(undefined);
  }
}
