import type { Part, Pawns } from "../bridge/mod.ts";
import { type Emitter, rule } from "../common/mod.ts";
import type { Turn } from "../net/mod.ts";
import type { LevelEvents } from "./api.ts";
import type { Loader } from "./loader.ts";
import { type LevelState, MAX_KEY_LENGTH, newVisit, type VisitId } from "./state.ts";

/** On the host: changes the level, and keeps track of who has loaded it. */
export class LevelHost<Content> {
  readonly #state: LevelState;
  readonly #loader: Loader<Content>;
  readonly #pawns: Pawns;
  readonly #awaited: Part<VisitId>;
  readonly #events: Emitter<LevelEvents<Content>>;
  /** The tick on which a player's progress last changed. */
  #newsAt = 0;

  constructor(
    state: LevelState,
    loader: Loader<Content>,
    pawns: Pawns,
    awaited: Part<VisitId>,
    events: Emitter<LevelEvents<Content>>,
  ) {
    this.#state = state;
    this.#loader = loader;
    this.#pawns = pawns;
    this.#awaited = awaited;
    this.#events = events;
    const { net } = state;

    net.hook("frame", (turn) => turn.role === "host" && this.#hear(turn));
    net.hook("player-lost", (player) => state.progress.remove(player));
    net.hook("resync", () => {
      if (!net.isHost || loader.status === "ready") return;
      // A successor without the level has another try, and the game stands still from its first tick.
      loader.retry();
      this.#review();
    });
    const review = () => net.defer(() => net.isHost && this.#review());
    net.step("finish", { host: review });
    // Without its level, a saved rope would slip off the beam that it lies over.
    net.hook("restoring", () => {
      loader.follow();
      review();
      return state.visit.host !== "ready";
    });
  }

  set(given: unknown): void {
    const state = this.#state, { net, progress } = state, pawns = this.#pawns;
    net.requireHost("levels.set()");
    const key = given === null
      ? null
      : rule.text({ min: 1, max: MAX_KEY_LENGTH })(given, "levels.set(key)");

    net.clear();
    const id = net.newId<VisitId>();
    for (const pawn of pawns.ids()) {
      const { position } = pawns.seam.edit(pawn, (step) => {
        step.set(this.#awaited, id);
        return step.motion;
      });
      // On the spot. It ends any ride, and what the owner had predicted is dropped, not corrected.
      pawns.teleport(pawn, position);
    }

    for (const player of progress.ids()) progress.remove(player);
    state.visit = newVisit(id, key);
  }

  #hear(turn: Turn): void {
    const { net, visit, word, progress } = this.#state, { player } = turn;
    const { visit: id, status, isMismatched, message } = turn.read(word);
    // The host stands in for a lost player by repeating its last word, which is no longer news.
    if (id !== visit.id || visit.key === null || net.players.get(player)?.status === "lost") return;

    const known = progress.get(player);
    if (known?.status === status && known.isMismatched === isMismatched) return;
    progress.set(player, { status, isMismatched, message });
    this.#newsAt = net.tick;
  }

  /**
   * Runs among the listeners, so that each flag is written in the same transaction as what the game
   * does about it. A new host then finds both, or neither.
   */
  #review(): void {
    const state = this.#state, { visit, net } = state, { key } = visit;
    const { status, loaded, message } = this.#loader;
    if (key === null) return;

    const hash = loaded?.hash ?? 0;
    if (visit.host !== status || visit.hash !== hash) {
      state.visit = { ...visit, host: status, message, hash };
    }
    // Nothing can move in a level that the host lacks, so the room must not stay in it for ever.
    if (this.#loader.hasGivenUp) return this.set(null);
    if (!loaded || visit.isEveryoneReady) return;

    if (!visit.isPopulated) {
      state.visit = { ...state.visit, isPopulated: true };
      return this.#events.emit("populate", { key, content: loaded.content });
    }

    const isAnyLoading = net.players.list().some(({ id, status }) =>
      status !== "lost" && state.statusOf(id) === "loading"
    );
    // Listeners hear of the last player first.
    if (isAnyLoading || this.#newsAt === net.tick) return;
    state.visit = { ...state.visit, isEveryoneReady: true };
    this.#events.emit("everyone-ready", { key });
  }
}
