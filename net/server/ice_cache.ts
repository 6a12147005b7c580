import type { ServerContext } from "../signalling/server/context.ts";
import type { IceServer } from "../transport/linker.ts";
import { within } from "./deadline.ts";
import { readIceAnswer } from "./ice_answer.ts";
import type { IceProvider } from "./options.ts";

// All in milliseconds.
const ANSWER_LIMIT = 5000;
const FIRST_RETRY = 1000;
const LONGEST_RETRY = 60_000;

/** A provider's latest answer. It is renewed in the background, so no player ever waits for one. */
export class IceCache {
  readonly #provider: IceProvider;
  readonly #lifetime: number;
  readonly #log: ServerContext["log"];
  #servers: IceServer[] = [];
  #expiresAt = 0;
  #renewAt = 0;
  #failures = 0;
  #call: AbortController | undefined;

  /**
   * Gets the first answer, and throws if it is one that players could not use. A provider that is
   * down is only logged: rooms need the server more than they need TURN.
   */
  static async start(
    provider: IceProvider,
    lifetime: number,
    log: ServerContext["log"],
  ): Promise<IceCache> {
    const cache = new IceCache(provider, lifetime, log);
    await cache.#renew();
    return cache;
  }

  private constructor(provider: IceProvider, lifetime: number, log: ServerContext["log"]) {
    this.#provider = provider;
    this.#lifetime = lifetime;
    this.#log = log;
  }

  /** None, once their credentials have expired. */
  get servers(): IceServer[] {
    return Date.now() < this.#expiresAt ? this.#servers : [];
  }

  /** Starts a renewal if one is due. */
  tick(): void {
    if (this.#call || Date.now() < this.#renewAt) return;
    this.#renew().catch((error) => this.#fail(error));
  }

  /** Gives up a call that is under way. */
  close(): void {
    this.#call?.abort(new Error("The server is closing."));
  }

  async #renew(): Promise<void> {
    const askedAt = Date.now(), call = this.#call = new AbortController();
    let answer;
    try {
      const asking = this.#provider({ lifetime: this.#lifetime, signal: call.signal });
      answer = await within(ANSWER_LIMIT, asking, call.signal);
    } catch (error) {
      call.abort(error);
      return this.#fail(error);
    } finally {
      this.#call = undefined;
    }

    const { servers, ttl = Infinity } = readIceAnswer(answer);
    const lifetime = 1000 * Math.min(ttl, this.#lifetime);
    this.#servers = servers;
    this.#expiresAt = askedAt + lifetime;
    this.#renewAt = askedAt + lifetime / 2;
    this.#failures = 0;
  }

  #fail(error: unknown): void {
    this.#renewAt = Date.now() + Math.min(FIRST_RETRY * 2 ** this.#failures++, LONGEST_RETRY);
    // A failed `fetch` names its address, in which some providers take their key.
    this.#log("ice failed", { error: String(error).replace(/https?:\/\/[^\s)]+/g, "…") });
  }
}
