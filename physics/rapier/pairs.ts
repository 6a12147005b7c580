import type { Log } from "../../common/mod.ts";
import type { BodyPart } from "./body.ts";
import { isDeadlocked, keyOf } from "./contacts.ts";
import type { Rapier } from "./load.ts";
import type { Stepper } from "./stepper.ts";
import type { Tile, Tiles } from "./tiles.ts";

/** A game's own hooks, and where to report what they throw. */
export interface GameHooks {
  readonly hooks: Rapier.PhysicsHooks | undefined;
  readonly log: Log;
}

/** One of the game's own colliders. */
interface Guest {
  readonly collider: Rapier.Collider;
}

/** A part of a body, and something that it was near enough to touch. */
export interface Pair {
  readonly part: BodyPart;
  readonly other: BodyPart | Tile | Guest;
}

/**
 * Answers Rapier's question of which colliders may touch, and notes the pairs. It is called from
 * inside a step, so it must not call into the wasm, and must not throw.
 */
export class PairFilter implements Rapier.PhysicsHooks {
  /** By their colliders' handles. */
  readonly parts = new Map<number, BodyPart>();
  /** Those of the last step. */
  readonly pairs: Pair[] = [];

  /** Those of the last step whose contacts were found, but kept from the solver. */
  readonly #unsolved: Pair[] = [];
  #deadlocked = new Set<string>();
  readonly #touch: Rapier.SolverFlags;
  #failure: { error: unknown } | null = null;

  constructor(
    private readonly stepper: Stepper,
    private readonly tiles: Tiles,
    /** The handles of the level's colliders that are for the game's own bodies alone. */
    private readonly shared: ReadonlySet<number>,
    private readonly game: GameHooks,
  ) {
    this.#touch = stepper.rapier.SolverFlags.COMPUTE_IMPULSE;
  }

  filterContactPair(
    first: number,
    second: number,
    firstBody: number,
    secondBody: number,
  ): Rapier.SolverFlags | null {
    const part = this.parts.get(first) ?? this.parts.get(second);
    const handle = part?.collider.handle === first ? second : first;
    const tile = this.tiles.byHandle.get(handle) ?? this.tiles.byHandle.get(second);
    if (tile) {
      return part?.body.footing.tiles[part.index].includes(tile) ? this.#allow(part, tile) : null;
    }

    if (part) {
      if (this.shared.has(handle)) return null;
      const other = this.parts.get(handle);
      if (other) return part.body.ignored.has(other.body.id) ? null : this.#allow(part, other);
    }

    const answer = this.#askGame(
      this.#touch,
      (hooks) => hooks.filterContactPair(first, second, firstBody, secondBody),
    );
    const collider = this.stepper.world.colliders.get(handle);
    return part && collider && answer === this.#touch ? this.#allow(part, { collider }) : answer;
  }

  filterIntersectionPair(
    first: number,
    second: number,
    firstBody: number,
    secondBody: number,
  ): boolean {
    if (this.tiles.byHandle.has(first) || this.tiles.byHandle.has(second)) return false;
    return this.#askGame(
      true,
      (hooks) => hooks.filterIntersectionPair(first, second, firstBody, secondBody),
    );
  }

  /** Call it after each step. A deadlock with a guide is kept from the solver in the next. */
  findDeadlocks(): void {
    const found = [...this.pairs, ...this.#unsolved.splice(0)].filter((pair) => {
      const { part, other } = pair;
      const isGuided = part.body.isGuided || "body" in other && other.body.isGuided;
      return isGuided && !("static" in other) && isDeadlocked(this.stepper.world, pair);
    });
    this.#deadlocked = new Set(found.map(keyOf));
  }

  /** Logs the first thing that a hook of the game's threw in the last step, now that it is safe. */
  reportFailure(): void {
    const failure = this.#failure;
    this.#failure = null;
    if (failure) this.game.log.report("rapierPhysics.hooks", failure.error);
  }

  #allow(part: BodyPart, other: Pair["other"]): Rapier.SolverFlags {
    const pair = { part, other };
    const isSolved = this.#deadlocked.size === 0 || !this.#deadlocked.has(keyOf(pair));
    (isSolved ? this.pairs : this.#unsolved).push(pair);
    return isSolved ? this.#touch : this.stepper.rapier.SolverFlags.EMPTY;
  }

  #askGame<T>(fallback: T, ask: (hooks: Rapier.PhysicsHooks) => T): T {
    try {
      return this.game.hooks ? ask(this.game.hooks) : fallback;
    } catch (error) {
      this.#failure ??= { error };
      return fallback;
    }
  }
}
