// On a client: brings its copies to the host's shapes. The simulation takes each correction whole,
// on the tick that it describes, and only the drawing is eased.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";
import { type Sample, TICK_RATE } from "../../net/mod.ts";
import type { Anchors } from "../simulation/anchors.ts";
import type { RopeEnd } from "../places.ts";
import { isDue, periodOf } from "./schedule.ts";
import type { CorrectionWatcher } from "../seam.ts";
import { cellSize, countOf, particleOf, pointOf, pointsOf, type Shape, spread } from "./shape.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { ENDS, placeOf, type RopeState } from "../state.ts";
import { MOST_COORDINATES, type Strand } from "../simulation/strand.ts";

/** The share of an error that is put down to a wrong velocity since the last correction. */
const VELOCITY_GAIN = 0.6;
/** In m/s: the most that one correction adds. */
const MOST_VELOCITY = 5;

/** In m: a correction that is counted, one that an obstacle has stopped, and one that is a jump. */
const NOTABLE = 0.01, BLOCKED = 0.08, JUMP = 1;
/** Blocked corrections in a row after which a whole shape, or even keys alone, pass through. */
const BLOCKS_FOR_WHOLE = 2, BLOCKS_FOR_KEYS = 8;

/** Ticks for which the host's shapes may still show a rope as it was before this player moved it. */
const PREDICTION_LEAD = 20;
/** Ticks that a resting rope may move for, before it is clear that the host's has not. */
const PATIENCE = 40;

/** In m: how far the host's end must be from an anchor that seems still, to be followed instead. */
const STRAY_DISTANCE = 0.1;

/** What a client knows of the host's word on one strand. */
interface Hearing {
  sample?: Sample<Shape>;
  /** Whether the strand sleeps in the host's resting shape. */
  isSettled: boolean;
  blocks: number;
  /** Its own points on the last tick on which a shape was due. */
  readonly noted: Float64Array;
  notedAt: number;
  /** Where each stray end's anchor seemed to be. */
  readonly stuck: Partial<Record<RopeEnd, Vec3>>;
}

export class Corrector {
  corrections = 0;
  readonly watchers = new Set<CorrectionWatcher>();

  readonly #state: RopeState;
  readonly #simulation: Simulation;
  readonly #anchors: Anchors;
  #hearings = new WeakMap<Strand, Hearing>();

  readonly #points = new Float64Array(MOST_COORDINATES);
  readonly #offsets = new Float64Array(MOST_COORDINATES);
  readonly #velocities = new Float64Array(MOST_COORDINATES);

  constructor(state: RopeState, simulation: Simulation, anchors: Anchors) {
    this.#state = state;
    this.#simulation = simulation;
    this.#anchors = anchors;

    state.net.hook("resync", () => {
      this.#hearings = new WeakMap();
      for (const { strays } of simulation.strands.values()) strays.from = strays.to = null;
    });
  }

  /** Runs after the solver's step. */
  correct(): void {
    const { shapes, net: { tick } } = this.#state, { busy, world } = this.#simulation;

    for (const strand of busy) {
      const sample = shapes.sample(strand.id, tick);
      if (!sample) continue;

      const hearing = this.#hearingOf(strand), last = hearing.sample;
      const isNews = sample.tick !== last?.tick || sample.resting !== last.resting;
      hearing.sample = sample;
      if (isNews) hearing.isSettled = false;
      this.#watchAnchors(strand, hearing, isNews ? sample : undefined);

      if (sample.resting) this.#settle(strand, hearing, sample.value, isNews);
      else if (isNews) this.#hear(strand, hearing, sample, last);
      else if (this.#isForgotten(strand, sample)) world.sleep(strand.handle);

      if (isDue(strand, tick) && !strand.isAsleep) {
        world.points(strand.handle, hearing.noted);
        hearing.notedAt = tick;
      }
    }
  }

  #hearingOf(strand: Strand): Hearing {
    let hearing = this.#hearings.get(strand);
    if (!hearing) {
      const noted = new Float64Array((strand.segments + 1) * 3);
      hearing = { isSettled: false, blocks: 0, noted, notedAt: -1, stuck: {} };
      this.#hearings.set(strand, hearing);
    }
    return hearing;
  }

  /** Whether nothing has been heard of a moving rope for long, as when it is out of range. */
  #isForgotten(strand: Strand, sample: Sample<Shape>): boolean {
    const lastSign = Math.max(sample.tick, strand.disturbedAt);
    return this.#state.net.tick - lastSign > TICK_RATE + 2 * periodOf(strand);
  }

  /** Has an end follow the host's shapes while its anchor is out of this peer's range. */
  #watchAnchors(strand: Strand, { stuck }: Hearing, news: Sample<Shape> | undefined): void {
    const { id, row, strays } = strand, anchors = this.#anchors, { tick } = this.#state.net;

    for (const end of ENDS) {
      const anchor = row[end];
      if (!strays[end] && (!news || anchor.kind === "world")) continue;

      const seen = anchors.shared(id, end, anchor, tick);
      const before = strays[end] ? stuck[end] : anchors.shared(id, end, anchor, tick - PATIENCE);
      const isSilent = seen && before && vec.equal(seen, before) && !anchors.isPredicted(anchor) &&
        !anchors.isCarried(anchor);
      const told = news ? pointOf(news.value, placeOf(end)) : strays[end];

      strays[end] = isSilent && told && vec.distance(told, seen) > STRAY_DISTANCE ? told : null;
      stuck[end] = seen;
    }
  }

  #settle(strand: Strand, hearing: Hearing, shape: Shape, isNews: boolean): void {
    const { tick } = this.#state.net, { world } = this.#simulation;
    if (hearing.isSettled) {
      if (strand.isAsleep) return;
      hearing.isSettled = false;
      strand.disturbedAt = tick;
    }
    const isInHand = tick - strand.predictedAt < PREDICTION_LEAD && !strand.isAsleep;
    if (isNews ? isInHand : tick - strand.disturbedAt < PATIENCE) return;

    world.points(strand.handle, this.#points);
    if (this.#measure(strand, shape, this.#points) > NOTABLE) {
      this.#count(strand, shape, this.#points);
    }
    strand.smoothly(() => {
      strand.overwrite(pointsOf(shape, strand.segments, this.#points));
      world.sleep(strand.handle);
    });
    hearing.isSettled = true;
  }

  #hear(strand: Strand, hearing: Hearing, sample: Sample<Shape>, last?: Sample<Shape>): void {
    const { tick } = this.#state.net, { world } = this.#simulation;
    if (tick - strand.predictedAt < PREDICTION_LEAD) return;

    const shape = sample.value, isCurrent = sample.tick === tick || strand.isAsleep;
    if (!isCurrent && hearing.notedAt !== sample.tick) return;

    world.points(strand.handle, this.#points);
    const error = this.#measure(strand, shape, isCurrent ? this.#points : hearing.noted);
    if (error > NOTABLE) this.#count(strand, shape, isCurrent ? this.#points : hearing.noted);

    const isWhole = countOf(shape) > strand.segments;
    const isStuck = hearing.blocks >= (isWhole ? BLOCKS_FOR_WHOLE : BLOCKS_FOR_KEYS);
    if (isWhole && last && sample.generation !== last.generation && error > JUMP) {
      strand.overwrite(pointsOf(shape, strand.segments, this.#points));
      strand.dropLag();
    } else if (isCurrent && isStuck && error > BLOCKED) {
      this.#passThrough(strand, shape);
      hearing.blocks = 0;
    } else if (error > 0) {
      const ticks = Math.max(periodOf(strand), last && !last.resting ? sample.tick - last.tick : 0);
      const gain = shape.isFine ? 0 : VELOCITY_GAIN * TICK_RATE / ticks;
      hearing.blocks = this.#displace(strand, gain) > BLOCKED ? hearing.blocks + 1 : 0;
    } else {
      hearing.blocks = 0;
    }
  }

  #count(strand: Strand, shape: Shape, own: Float64Array): void {
    const { id, segments } = strand;
    strand.corrections++;
    this.corrections++;
    if (this.watchers.size === 0) return;

    const count = countOf(shape), size = cellSize(shape), { cells } = shape;
    const keys = Array.from({ length: count }, (_, key): [Vec3, Vec3] => {
      const mine = particleOf(key, count, segments) * 3, told = key * 3;
      return [
        vec.of(own[mine], own[mine + 1], own[mine + 2]),
        vec.scale(vec.of(cells[told], cells[told + 1], cells[told + 2]), size),
      ];
    });
    for (const watch of this.watchers) this.#state.net.defer(() => watch(id, keys));
  }

  /** Fills `#offsets` with the way from `own` to the host's shape, and returns the longest. */
  #measure({ segments }: Strand, shape: Shape, own: Float64Array): number {
    const count = countOf(shape), size = cellSize(shape);
    let most = 0;

    function errorAt(key: number, axis: number): number {
      const gap = shape.cells[key * 3 + axis] * size -
        own[particleOf(key, count, segments) * 3 + axis];
      // What rounding could explain is no error, or a faithful copy would be shaken off course.
      const error = Math.abs(gap) <= size / 2 ? 0 : clamp(gap, -1000, 1000);
      most = Math.max(most, Math.abs(error));
      return error;
    }
    spread(errorAt, count, segments, this.#offsets);
    return most;
  }

  /** Moves a strand from `#points` by `#offsets`, and returns by how much obstacles stopped it. */
  #displace(strand: Strand, gain: number): number {
    const { world } = this.#simulation, { handle, segments, pins } = strand;
    const offsets = this.#offsets, velocities = this.#velocities, points = this.#points;

    for (let index = 0; index < (segments + 1) * 3; index++) {
      velocities[index] = clamp(offsets[index] * gain, -MOST_VELOCITY, MOST_VELOCITY);
    }
    strand.smoothly(() => world.displace(handle, offsets, velocities));

    const reached = velocities;
    world.points(handle, reached);
    let most = 0;
    for (let index = pins.from ? 3 : 0; index < (segments + (pins.to ? 0 : 1)) * 3; index++) {
      most = Math.max(most, Math.abs(points[index] + offsets[index] - reached[index]));
    }
    return strand.isHeld ? 0 : most;
  }

  #passThrough(strand: Strand, shape: Shape): void {
    strand.smoothly(() => strand.overwrite(pointsOf(shape, strand.segments, this.#points)));
  }
}
