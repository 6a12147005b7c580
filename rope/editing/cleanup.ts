// On the host: what each tick must finish of the changes that were made to ropes.

import type { Pawns } from "../../bridge/mod.ts";
import type { BodyId, PawnId, RopeId } from "../../common/mod.ts";
import type { Stream } from "../../net/mod.ts";
import type { Bodies } from "../../physics/mod.ts";
import type { Anchors } from "../simulation/anchors.ts";
import type { Paths } from "../path/paths.ts";
import { pointsAlong } from "../path/polyline.ts";
import type { Tracer } from "../path/tracer.ts";
import type { Publisher } from "../replication/publisher.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { ENDS, isLoose, type RopeState } from "../state.ts";
import type { Tearing } from "../cutting/tearing.ts";

/** In m: a rope that never had an anchor is loose once it has fallen below this. */
const ABYSS = -10_000;
/** Ticks without a change after which a length or a moving end is told as final. */
const IDLE_TICKS = 12;

/** What the host changes ropes with. */
export interface HostParts {
  readonly state: RopeState;
  readonly simulation: Simulation;
  readonly anchors: Anchors;
  readonly paths: Paths;
  readonly tracer: Tracer;
  readonly publisher: Publisher;
  readonly tearing: Tearing;
  readonly bodies: Bodies;
  readonly pawns: Pawns;
}

export class Cleanup {
  readonly #parts: HostParts;
  /** Ropes whose length or moving end has changed lately. */
  readonly #changing = new Set<RopeId>();
  /** Ropes with an anchor that was teleported since the last step. */
  readonly #uprooted = new Set<RopeId>();

  constructor(parts: HostParts) {
    this.#parts = parts;
    const { state, simulation, bodies, pawns } = parts;

    const uprootAll = (thing: BodyId | PawnId) => {
      for (const { id } of simulation.tiedTo(thing)) this.uproot(id);
    };
    bodies.seam.hook("teleported", uprootAll);
    pawns.seam.hook("teleported", uprootAll);
    state.net.hook("resync", () => {
      this.#uprooted.clear();
      this.#changing.clear();
      if (state.net.isHost) { for (const rope of state.rows.ids()) this.#changing.add(rope); }
    });
  }

  /** A rope's length or moving end has changed, and must be told as final once it stops. */
  noteChange(rope: RopeId): void {
    this.#changing.add(rope);
  }

  /** One of a rope's anchors has jumped, so the next step must lay it afresh. */
  uproot(rope: RopeId): void {
    this.#uprooted.add(rope);
  }

  /** Has `remove` take the ropes whose time is up. */
  expire(remove: (rope: RopeId) => void): void {
    const { state, simulation } = this.#parts, { rows, net: { tick } } = state;
    for (const strand of simulation.busy) {
      const { id, row } = strand;
      if (row.expires !== null) {
        if (tick >= row.expires) remove(id);
      } else if (isLoose(row) && !strand.isAsleep && strand.pointAt(0).y < ABYSS) {
        rows.set(id, state.withLifetime(row));
      }
    }
  }

  /** Closes the streams that have stopped changing. */
  closeStreams(): void {
    if (this.#changing.size === 0) return;

    const { lengths, movingEnds } = this.#parts.state;
    for (const rope of this.#changing) {
      const areDone = [
        this.#close(lengths, rope),
        this.#close(movingEnds.from, rope),
        this.#close(movingEnds.to, rope),
      ];
      if (areDone.every(Boolean)) this.#changing.delete(rope);
    }
  }

  /** Lays the ropes of teleported anchors afresh. It runs once bodies and pawns have moved. */
  replant(): void {
    if (this.#uprooted.size === 0) return;

    const { simulation: { strands, world }, anchors, paths, tracer, publisher, tearing } =
      this.#parts;
    for (const rope of this.#uprooted) {
      const strand = strands.get(rope);
      if (!strand) continue;

      // A rope with one pin is carried along by the solver, in the shape that it has.
      const [from, to] = ENDS.map((end) => anchors.simulated(rope, end, strand.row[end]));
      strand.pin("from", from);
      strand.pin("to", to);
      if (from && to) world.lay(strand.handle, strand.pins.from!, strand.pins.to!);

      const corners = tracer.cornersOf(strand);
      if (corners && corners.length > 2) strand.overwrite(pointsAlong(corners, strand.segments));
      if (corners) paths.lay(strand, corners.slice(1).map((corner, leg) => [corners[leg], corner]));
      tearing.spare(strand);
      publisher.place(strand);
    }
    this.#uprooted.clear();
  }

  /** Tells a stream's value as final once it is idle, and says whether it is final. */
  #close<T>(stream: Stream<RopeId, T>, rope: RopeId): boolean {
    const last = stream.sample(rope);
    if (!last || last.resting) return true;
    if (this.#parts.state.net.tick - last.tick < IDLE_TICKS) return false;
    stream.rest(rope, last.value);
    return true;
  }
}
