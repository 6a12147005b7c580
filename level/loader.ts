import { describe, type Emitter, RopekitError } from "../common/mod.ts";
import type { PhysicsWorld } from "../physics/mod.ts";
import type { LevelEvents, LevelsOptions, LevelStatus } from "./api.ts";
import { Load, type Outcome } from "./load.ts";
import { type LevelState, MAX_MESSAGE_LENGTH, NO_VISIT } from "./state.ts";

/** The longest that a load is put off, in seconds, for others to hear that this peer may go silent. */
const NOTICE = 0.5;

interface Attempt<Content> {
  readonly load: Load<Content>;
  /** When it began, or once it has an outcome, when it got that. In the room's seconds. */
  since: number;
  isStarted: boolean;
  /** What listeners have been told. Until then, a load that has finished does not count. */
  outcome: Outcome<Content>;
}

/** On every peer: keeps its own copy of the level that the host names, and says how far it is. */
export class Loader<Content> {
  readonly #state: LevelState;
  readonly #physics: PhysicsWorld;
  readonly #options: LevelsOptions<Content> & { timeout: number };
  readonly #events: Emitter<LevelEvents<Content>>;
  #visit = NO_VISIT;
  #attempt: Attempt<Content> | undefined;

  constructor(
    state: LevelState,
    physics: PhysicsWorld,
    options: LevelsOptions<Content> & { timeout: number },
    events: Emitter<LevelEvents<Content>>,
  ) {
    this.#state = state;
    this.#physics = physics;
    this.#options = options;
    this.#events = events;

    const follow = () => this.follow();
    state.visits.mirror(() => state.visit.id !== this.#visit && this.#begin());
    state.net.step("finish", { host: follow, client: follow });
    state.net.hook("close", () => this.#attempt?.load.end());
  }

  get status(): LevelStatus {
    return this.#attempt?.outcome.status ?? "ready";
  }

  /** The level, once it has loaded. */
  get loaded(): { readonly content: Content; readonly hash: number } | undefined {
    const outcome = this.#attempt?.outcome;
    return outcome?.status === "ready" ? outcome : undefined;
  }

  /** Why its load failed, or else empty. */
  get message(): string {
    const outcome = this.#attempt?.outcome;
    return outcome?.status === "failed" ? messageOf(outcome.error) : "";
  }

  /** Whether its load failed, and the game has let the timeout pass without another try. */
  get hasGivenUp(): boolean {
    const attempt = this.#attempt;
    return attempt?.outcome.status === "failed" &&
      this.#state.net.time - attempt.since > this.#options.timeout;
  }

  retry(): void {
    if (this.status === "failed") this.#begin();
  }

  #begin(): void {
    const { net, visit: { id, key } } = this.#state, old = this.#attempt;
    this.#visit = id;
    this.#attempt = key === null ? undefined : {
      load: new Load(key, this.#options, this.#physics, net.log),
      since: net.time,
      isStarted: false,
      outcome: { status: "loading" },
    };
    old?.load.end();
    this.#speak();
  }

  /** Starts the load when it is due, and takes note of how it has gone. */
  follow(): void {
    const { net } = this.#state, attempt = this.#attempt, { timeout } = this.#options;

    if (attempt?.outcome.status === "loading") {
      const { load } = attempt, waited = net.time - attempt.since;
      if (!attempt.isStarted && (waited >= NOTICE || this.#isExpected())) {
        attempt.isStarted = true;
        // With the listeners, so that they hear of the change first, and the tick's packets are out.
        net.defer(() => net.defer(() => load.start()));
      } else if (load.outcome.status === "loading" && waited > timeout) {
        load.fail(new RopekitError("unavailable", `It did not load within ${timeout} s.`));
      }
      if (load.outcome.status !== "loading") this.#conclude(attempt);
    }
    this.#speak();
  }

  /** Whether those who would count this peer lost know that it is loading. */
  #isExpected(): boolean {
    const { net, progress } = this.#state;
    if (!net.isHost) return this.#state.statusOf(net.player!) === "loading";
    return net.players.list().every(({ id, isHost, status }) =>
      isHost || status === "lost" || progress.has(id)
    );
  }

  #conclude(attempt: Attempt<Content>): void {
    const { net } = this.#state, { key, outcome } = attempt.load;
    attempt.outcome = outcome;
    attempt.since = net.time;

    if (outcome.status === "ready") {
      net.defer(() => this.#events.emit("loaded", { key, content: outcome.content }));
    } else if (outcome.status === "failed") {
      const message = messageOf(outcome.error);
      net.log.report(`Loading the level ${describe(key)}`, outcome.error);
      net.defer(() => this.#events.emit("failed", { key, player: net.player, message }));
    }
  }

  #speak(): void {
    const { net, visit, word, progress } = this.#state;
    const { status, loaded } = this, isPlaying = status === "ready" && visit.host === "ready";
    // Each packet repeats the input, so the message is dropped once the host has it.
    const isHeard = net.player !== null && progress.get(net.player)?.status === "failed";

    word.set({
      visit: visit.id,
      status,
      isPlaying,
      isMismatched: isPlaying && loaded !== undefined && loaded.hash !== visit.hash,
      message: isHeard ? "" : this.message,
    });
  }
}

function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : describe(error);
  return text.slice(0, MAX_MESSAGE_LENGTH).toWellFormed();
}
