// On the host: freezes the ropes that are far from every player and bear nothing.
//
// A frozen rope is asleep, and is left so by the wind. Its shape is told as any resting rope's is,
// so every peer holds the same one, and goes on from it at rest. All else that wakes a rope thaws it.

import type { Pawns } from "../../bridge/mod.ts";
import type { RopeId, Vec3 } from "../../common/mod.ts";
import { ticksIn } from "../../net/mod.ts";
import type { Loads } from "../load/loads.ts";
import { pointsOf } from "../replication/shape.ts";
import { ENDS, type RopeState } from "../state.ts";
import type { Anchors } from "./anchors.ts";
import type { Simulation } from "./simulation.ts";
import type { Strand } from "./strand.ts";

/** Ticks between two looks at a rope. Ropes take turns, so a crowd of them thaws over this many. */
const LOOK_PERIOD = 10;
/** A rope freezes this many times as far away as it thaws. */
const HYSTERESIS = 1.1;
/** In s: how long a rope is left to fall into shape. A long one gets half the root of its metres more. */
const LEAST_SETTLING = 1;

export class Freezing {
  /** The ropes that may freeze, by their turn, each with the last tick on which it had to run. */
  readonly #turns = Array.from({ length: LOOK_PERIOD }, () => new Map<RopeId, number>());

  constructor(
    private readonly state: RopeState,
    private readonly simulation: Simulation,
    private readonly anchors: Anchors,
    private readonly loads: Loads,
    private readonly pawns: Pawns,
  ) {
    const { net, rows, frozen } = state;
    rows.mirror((rope, row) => {
      if (row && state.presetOf(rope)!.freezeDistance !== null) this.#keepRunning(rope);
      else this.#turns[rope % LOOK_PERIOD].delete(rope);
    });
    rows.on("removed", ({ id }) => net.isHost && frozen.remove(id));
    net.hook("resync", () => net.isHost && this.#inherit());
  }

  /** Before the step, where a client too hears of it: freezes and thaws by distance. */
  look(): void {
    const { state: { net: { tick }, frozen }, simulation: { strands, world } } = this;
    const turn = this.#turns[tick % LOOK_PERIOD];
    if (turn.size === 0) return;

    const players = this.#players();
    for (const [rope, neededAt] of turn) {
      const strand = strands.get(rope), isFrozen = frozen.has(rope);
      if (!strand) continue;

      const range = strand.preset.freezeDistance! * (isFrozen ? 1 : HYSTERESIS);
      if (strand.distanceToBounds(players) <= range || !isFrozen && this.#isInUse(strand)) {
        this.#thaw(rope);
      } else if (!isFrozen && tick - Math.max(neededAt, strand.disturbedAt) > settlingOf(strand)) {
        world.sleep(strand.handle);
        frozen.set(rope, {});
      }
    }
  }

  /** After the step: thaws the ropes that something has woken or loaded. */
  thawDisturbed(): void {
    const { frozen } = this.state;
    if (frozen.size === 0) return;
    for (const strand of this.simulation.busy) {
      if (!frozen.has(strand.id)) continue;
      if (!strand.isAsleep || this.#isInUse(strand)) this.#thaw(strand.id);
    }
  }

  #thaw(rope: RopeId): void {
    this.state.frozen.remove(rope);
    this.#keepRunning(rope);
  }

  #keepRunning(rope: RopeId): void {
    this.#turns[rope % LOOK_PERIOD].set(rope, this.state.net.tick);
  }

  #isInUse(strand: Strand): boolean {
    return strand.isGripped || strand.row.expires !== null || this.loads.isLoaded(strand);
  }

  #players(): Vec3[] {
    const { pawns } = this;
    return [...pawns.ids()].flatMap((pawn) =>
      pawns.get(pawn)!.player === null ? [] : pawns.seam.read(pawn)?.motion.position ?? []
    );
  }

  /** A new host's copies may not have come to the shapes that the ropes froze in. */
  #inherit(): void {
    const { state: { frozen, shapes }, simulation: { strands, world }, anchors } = this;
    for (const rope of [...frozen.ids()]) {
      const strand = strands.get(rope), shape = shapes.sample(rope)?.value;
      if (!strand || !shape || strand.preset.freezeDistance === null) {
        frozen.remove(rope);
        continue;
      }

      const { segments, row } = strand;
      for (const end of ENDS) strand.pin(end, anchors.simulated(rope, end, row[end]));
      strand.smoothly(() => {
        strand.overwrite(pointsOf(shape, segments, new Float64Array((segments + 1) * 3)));
        world.sleep(strand.handle);
      });
    }
  }
}

/** In ticks. */
function settlingOf({ length }: Strand): number {
  return ticksIn(LEAST_SETTLING + Math.sqrt(length) / 2);
}
