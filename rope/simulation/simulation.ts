// Keeps the solver in step with the tables, and steps it. It is the same on the host and on a
// client, so that a client that has missed nothing computes what the host does.

import { type Id, type RopeId, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import type { Anchors } from "./anchors.ts";
import { type Grips, NO_GRIPS } from "./grips.ts";
import { pointsAlong } from "../path/polyline.ts";
import { anchorOf } from "../path/stops.ts";
import { type Colliders, groupOf, maskOf } from "./colliders.ts";
import type { Grip } from "../seam.ts";
import { pointsOf } from "../replication/shape.ts";
import type { RopeDefinition, RopeHandle, RopeWorld } from "../solver/mod.ts";
import {
  type CutRow,
  ENDS,
  FREE,
  moversOf,
  placeOf,
  type RopeRow,
  type RopeState,
  thingOf,
} from "../state.ts";
import { Strand } from "./strand.ts";

/** The share of the way to the host's word that a stray end goes in each tick. */
const STRAY_GLIDE = 0.15;

/** In m: the least that the solver lets a split leave. */
const LEAST_PIECE = 0.011;

/** Ticks for which a strand stays busy after its last sign of life, so that all can finish with it. */
const LINGER = 60;

function countStep(strand: Strand): void {
  if (!strand.isAsleep) strand.steps++;
}

export class Simulation {
  readonly strands = new Map<RopeId, Strand>();
  /** The strands that a tick must look at. The others sleep on anchors that are still. */
  readonly busy = new Set<Strand>();

  readonly #byHandle = new Map<RopeHandle, Strand>();
  /** The strands on each body, pawn and knot. */
  readonly #tied = new Map<Id, Set<Strand>>();
  /** All that the strands' masks have between them, unless some have come or gone since. */
  #masks: number | undefined;

  readonly #state: RopeState;
  readonly #anchors: Anchors;
  readonly #grips: Grips;
  readonly #colliders: Colliders;

  constructor(
    readonly world: RopeWorld,
    state: RopeState,
    anchors: Anchors,
    grips: Grips,
    colliders: Colliders,
  ) {
    this.#state = state;
    this.#anchors = anchors;
    this.#grips = grips;
    this.#colliders = colliders;

    state.cuts.mirror((rope, cut, previous) => cut && !previous && this.#split(rope, cut));
    state.rows.mirror((rope, row) => this.#follow(rope, row));
    state.wind.mirror((_, row) => world.setWind(row?.velocity ?? vec.ZERO));
    state.frozen.mirror((rope, isFrozen) => {
      const strand = this.strands.get(rope);
      if (!strand) return;
      this.shelter(strand);
      if (!isFrozen) this.wake(strand);
    });

    for (const stream of [state.shapes, state.lengths, ...Object.values(state.movingEnds)]) {
      stream.watch((rope, tick) => this.rouse(this.strands.get(rope), tick));
    }
    anchors.watchBodies((body, tick) => {
      this.#tied.get(body)?.forEach((strand) => this.rouse(strand, tick));
    });
    state.net.hook("resync", () => this.strands.forEach((strand) => this.rouse(strand)));

    // Listeners run after the same tick's step on every peer.
    state.struck.on(({ rope, at, impulse }) => {
      const place = state.trace(rope, at), strand = place && this.strands.get(place.rope);
      if (!strand) return;
      world.applyImpulse(strand.handle, place.at * strand.length, impulse);
      strand.disturbedAt = state.net.tick;
    });

    state.net.hook("close", () => {
      for (const strand of this.strands.values()) this.#drop(strand);
      colliders.clear();
    });
  }

  /** On the host: makes the strand for a new row, hanging between two points or led along more. */
  lay(rope: RopeId, row: RopeRow, route: readonly Vec3[], length: number): Strand {
    const [from, to] = route;
    const shape = route.length > 2 ? { points: pointsAlong(route, row.segments) } : { from, to };
    const strand = this.#add(rope, row, length, shape);

    // Again, now that the solver knows what not to lay it round.
    const meetsMovers = strand.preset.collidesWithBodies || strand.preset.collidesWithPawns;
    if (meetsMovers && route.length === 2) this.world.lay(strand.handle, from, to);
    return strand;
  }

  step(): void {
    if (this.strands.size === 0) return;
    const { world, busy } = this, grips = this.#grips.gather("tick");
    if (grips.size + busy.size > 0) this.#steerAll(grips);

    this.#masks ??= [...this.strands.values()].reduce((all, { preset }) => all | maskOf(preset), 0);
    this.#colliders.mirrorLevel();
    this.#colliders.mirrorMovers(this.#masks);
    busy.forEach(countStep);
    world.step(TICK_SECONDS);

    for (let index = 0; index < world.awakeCount; index++) {
      this.rouse(this.#byHandle.get(world.awakeAt(index)));
    }
  }

  /** The strands with an end or a stop on a body, a pawn or a knot. */
  tiedTo(mover: Id): Iterable<Strand> {
    return this.#tied.get(mover) ?? [];
  }

  /** Has the coming ticks look at a strand. News that comes in an overdue transaction has a past `tick`. */
  rouse(strand: Strand | undefined, tick = this.#state.net.tick): void {
    if (!strand) return;
    strand.busyUntil = Math.max(strand.busyUntil, tick + LINGER, this.#state.net.tick + LINGER);
    this.busy.add(strand);
  }

  wake(strand: Strand): void {
    this.world.wake(strand.handle);
    this.rouse(strand);
  }

  /** Keeps the wind from waking a strand for as long as it is frozen or throttled. */
  shelter({ id, handle, isThrottled }: Strand): void {
    this.world.shelter(handle, isThrottled || this.#state.frozen.has(id));
  }

  /** Whether whatever could change it would rouse it. Pawns and carried bodies move unannounced. */
  #mayIdle(row: RopeRow): boolean {
    return row.expires === null &&
      row.stops.every((stop) => stop.kind === "knot" || !this.#anchors.isCarried(anchorOf(stop))) &&
      ENDS.every((end) =>
        row[end].kind !== "pawn" && !this.#anchors.isCarried(row[end]) &&
        !this.#anchors.isPredicted(row[end])
      );
  }

  #steerAll(grips: ReadonlyMap<RopeId, Grip[]>): void {
    const { rows, net } = this.#state;
    for (const rope of grips.keys()) this.rouse(this.strands.get(rope));

    for (const strand of this.busy) {
      // A piece that came and went within one tick never had a row here.
      if (!rows.has(strand.id)) this.#drop(strand);
      else if (this.#steer(strand, grips.get(strand.id) ?? NO_GRIPS)) strand.disturbedAt = net.tick;
      else if (net.tick > strand.busyUntil && this.#mayIdle(strand.row)) this.busy.delete(strand);
    }
  }

  /** Gives a strand this tick's length, pins and grips, and says whether any has changed. */
  #steer(strand: Strand, grips: readonly Grip[]): boolean {
    const { id, row, pins, strays } = strand, anchors = this.#anchors, { tick } = this.#state.net;
    if (!strand.isAsleep) strand.revision++;
    strand.fade();

    const length = this.#state.lengthOf(id);
    let hasChanged = length !== strand.length;
    if (hasChanged) this.world.setLength(strand.handle, length);

    for (const end of ENDS) {
      const anchor = row[end], stray = strays[end];
      const target = stray
        ? vec.lerp(pins[end] ?? stray, stray, STRAY_GLIDE)
        : anchors.simulated(id, end, anchor);
      if (!strand.pin(end, target)) continue;

      hasChanged = true;
      if (anchors.isPredicted(anchor) || anchors.isCarried(anchor)) strand.predictedAt = tick;
    }

    if (grips.length + strand.guides.length === 0 && !strand.isHeld) return hasChanged;
    if (grips.some((grip) => grip.predicted)) strand.predictedAt = tick;
    return strand.hold(grips) || hasChanged;
  }

  #follow(rope: RopeId, row: RopeRow | undefined): void {
    const strand = this.strands.get(rope);
    if (strand && row?.preset === strand.row.preset && row.segments === strand.segments) {
      for (const end of ENDS) if (row[end].kind !== strand.row[end].kind) strand.strays[end] = null;
      this.#untie(strand);
      strand.row = row;
      this.#tie(strand);
      this.rouse(strand);
      return;
    }

    if (strand) this.#drop(strand);
    // A host that is spawning has no shape yet, and lays the strand itself.
    const sample = this.#state.shapes.sample(rope, this.#state.now) ??
      this.#state.shapes.sample(rope);
    if (!row || !sample) return;

    const size = (row.segments + 1) * 3;
    const exact = sample.value.exact?.points.length === size ? sample.value.exact : undefined;
    const shape = exact
      ? { points: exact.points, velocities: exact.velocities }
      : { points: pointsOf(sample.value, row.segments, new Float64Array(size)) };
    const { handle } = this.#add(rope, row, this.#state.lengthOf(rope), shape);
    if (exact?.places) this.world.places(handle).set(exact.places);
  }

  #add(rope: RopeId, row: RopeRow, length: number, shape: RopeDefinition): Strand {
    const preset = this.#state.settings.presets[row.preset];
    const { radius, damping, drag, friction, restitution, bendStiffness } = preset;
    this.#colliders.mirrorLevel();

    const handle = this.world.add({
      ...shape,
      length,
      segments: row.segments,
      mass: preset.massPerMetre * length,
      pinned: row.from.kind === "free"
        ? (row.to.kind === "free" ? "none" : "to")
        : (row.to.kind === "free" ? "from" : "both"),
      radius,
      damping,
      drag,
      friction,
      restitution,
      bendStiffness,
      stretchStiffness: preset.stretchStiffness ?? Infinity,
      collisionMask: maskOf(preset),
    });
    return this.#enrol(new Strand(this.world, rope, handle, preset, row));
  }

  #enrol(strand: Strand): Strand {
    for (const end of ENDS) {
      if (this.world.isPinned(strand.handle, end)) strand.pins[end] = strand.pointAt(placeOf(end));
    }
    this.strands.set(strand.id, strand);
    this.#byHandle.set(strand.handle, strand);
    this.#tie(strand);
    this.#masks = undefined;
    this.shelter(strand);
    this.rouse(strand);
    return strand;
  }

  /** Notes what a strand is tied to. It passes through the first two bodies or pawns of those. */
  #tie(strand: Strand): void {
    const { row } = strand;
    const spare = row.stops.flatMap((stop) =>
      stop.kind !== "knot" && stop.body !== null ? stop.body : []
    );
    for (const end of ENDS) {
      const thing = thingOf(row[end]) ?? spare.shift();
      this.world.ignore(strand.handle, end, thing === undefined ? 0 : groupOf(thing));
    }
    for (const mover of moversOf(row)) {
      this.#tied.set(mover, (this.#tied.get(mover) ?? new Set()).add(strand));
    }
  }

  #untie(strand: Strand): void {
    for (const mover of moversOf(strand.row)) {
      this.#tied.get(mover)?.delete(strand);
      if (this.#tied.get(mover)?.size === 0) this.#tied.delete(mover);
    }
  }

  #split(rope: RopeId, { first, second, at }: CutRow): void {
    const { world, strands } = this, parent = strands.get(rope);
    if (!parent || first === second || strands.has(first) || strands.has(second)) return;

    const { length, preset, row } = parent;
    parent.guides = [];
    parent.hold(NO_GRIPS);
    const metres = Math.max(LEAST_PIECE, Math.min(at * length, length - LEAST_PIECE));
    const handles = world.split(parent.handle, metres);
    this.#forget(parent);

    ENDS.forEach((end, side) => {
      const handle = handles[side];
      const own = {
        ...row,
        from: FREE,
        to: FREE,
        [end]: row[end],
        stops: [],
        segments: world.segments(handle),
      };
      const piece = this.#enrol(new Strand(world, side ? second : first, handle, preset, own));
      piece.inheritLag(parent, side ? at : 0, side ? 1 : at);
      piece.strays[end] = parent.strays[end];
      piece.predictedAt = parent.predictedAt;
    });
  }

  #drop(strand: Strand): void {
    this.world.remove(strand.handle);
    this.#forget(strand);
  }

  #forget(strand: Strand): void {
    this.strands.delete(strand.id);
    this.#byHandle.delete(strand.handle);
    this.busy.delete(strand);
    this.#untie(strand);
    this.#masks = undefined;
  }
}
