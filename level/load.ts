import { describe, type Log } from "../common/mod.ts";
import type { PhysicsWorld } from "../physics/mod.ts";
import type { LevelsOptions } from "./api.ts";
import { scopeStatics } from "./scope.ts";

export type Outcome<Content> =
  | { readonly status: "loading" }
  | { readonly status: "ready"; readonly content: Content; readonly hash: number }
  | { readonly status: "failed"; readonly error: unknown };

/** One attempt at one level on this peer, and all that it built. */
export class Load<Content> {
  outcome: Outcome<Content> = { status: "loading" };

  readonly #options: LevelsOptions<Content>;
  readonly #physics: PhysicsWorld;
  readonly #log: Log;
  readonly #life = new AbortController();

  constructor(
    readonly key: string,
    options: LevelsOptions<Content>,
    physics: PhysicsWorld,
    log: Log,
  ) {
    this.#options = options;
    this.#physics = physics;
    this.#log = log;
  }

  /** A loader that returns no promise is done when this returns. */
  start(): void {
    const { signal } = this.#life;
    if (signal.aborted) return;

    try {
      const physics = scopeStatics(this.#physics, this.key, signal);
      const made = this.#options.load(this.key, { physics, signal });
      if (made instanceof Promise) {
        made.then((content) => this.#succeed(content), (error) => this.fail(error));
      } else {
        this.#succeed(made);
      }
    } catch (error) {
      this.fail(error);
    }
  }

  /** Gives up, and takes back the half that was built. */
  fail(error: unknown): void {
    if (this.#life.signal.aborted) return;
    this.#life.abort();
    this.outcome = { status: "failed", error };
  }

  end(): void {
    if (this.#life.signal.aborted) return;
    if (this.outcome.status === "ready") this.#unload(this.outcome.content);
    this.#life.abort();
  }

  #succeed(content: Content): void {
    if (this.#life.signal.aborted) return this.#unload(content);
    this.outcome = { status: "ready", content, hash: this.#physics.engine.staticsHash() };
  }

  #unload(content: Content): void {
    this.#log.guard(
      `Unloading the level ${describe(this.key)}`,
      () => this.#options.unload?.(content, this.key),
    );
  }
}
