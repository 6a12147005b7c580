// The points that this peer draws: the simulation's, blended between ticks, then bent so that ends
// and grips lie exactly where their anchors and hands are drawn, and parted at pending cuts.

import { clamp, invalid, lerp, type RopeId, vec, type Vec3 } from "../../common/mod.ts";
import type { Anchors } from "./anchors.ts";
import type { Guide } from "../path/path.ts";
import type { RopeEnd } from "../places.ts";
import { readPoint, readWhichEnd } from "../editing/arguments.ts";
import type { CutRequest } from "../cutting/request.ts";
import { type Grips, NO_GRIPS } from "./grips.ts";
import type { Grip } from "../seam.ts";
import type { Simulation } from "./simulation.ts";
import { placeOf, type RopeState } from "../state.ts";
import { MOST_COORDINATES, type Strand } from "./strand.ts";

/** In m: how wide a pending cut is drawn, where its segment allows. */
const GAP_WIDTH = 0.12;

/** A share of a rope's length that it may be drawn longer by. */
const UNSEEN_STRETCH = 0.03;

/** A particle that must be drawn at a point. */
interface Tack {
  readonly particle: number;
  readonly point: Vec3;
}

/** What a strand was last drawn from. */
interface Picture {
  revision: number;
  strandRevision: number;
  /** Its tacks and its pending cuts, as numbers. */
  marks: readonly number[];
  /** Where the game draws its moving ends. */
  readonly overrides: Partial<Record<RopeEnd, Vec3>>;
}

export class Drawing {
  readonly #state: RopeState;
  readonly #simulation: Simulation;
  readonly #anchors: Anchors;
  readonly #grips: Grips;
  readonly #cuts: CutRequest;

  readonly #pictures = new WeakMap<Strand, Picture>();
  readonly #points = new Float64Array(MOST_COORDINATES);
  /** The grips of one frame, so that providers are not asked again for each rope. */
  #frame: { time: number; tick: number; grips: ReadonlyMap<RopeId, Grip[]> } | undefined;

  constructor(
    state: RopeState,
    simulation: Simulation,
    anchors: Anchors,
    grips: Grips,
    cuts: CutRequest,
  ) {
    this.#state = state;
    this.#simulation = simulation;
    this.#anchors = anchors;
    this.#grips = grips;
    this.#cuts = cuts;
  }

  points(rope: RopeId, out: Float32Array | Float64Array): number {
    const strand = this.#simulation.strands.get(rope);
    if (!strand) return 0;

    const { segments } = strand, gaps = this.#gapsOf(strand), points = this.#points;
    const count = segments + 1 + 2 * gaps.length;
    if (!(out?.length >= count * 3)) {
      throw invalid("ropes.points(out)", `at least ${count * 3} numbers long`, out?.length);
    }

    const { tick, drawTick } = this.#state.net;
    strand.shown(points, clamp(drawTick - tick + 1, 0, 1));
    bend(points, segments, this.#tacksOf(strand));
    if (this.#isPredicted(strand)) takeUp(points, segments, strand.length * (1 + UNSEEN_STRETCH));

    let written = 0, copied = 0;
    const copyUpTo = (particle: number) => {
      while (copied < (particle + 1) * 3) out[written++] = points[copied++];
    };
    for (const place of gaps) {
      const segment = Math.floor(place),
        half = Math.min(GAP_WIDTH * segments / strand.length, 0.9) / 2;
      const middle = clamp(place - segment, half + 0.02, 0.98 - half);
      copyUpTo(segment);
      for (const share of [middle - half, middle + half]) {
        for (let index = segment * 3; index < segment * 3 + 3; index++) {
          out[written++] = lerp(points[index], points[index + 3], share);
        }
      }
    }
    copyUpTo(segments);
    return count;
  }

  gaps(rope: RopeId): number[] {
    const strand = this.#simulation.strands.get(rope);
    return strand
      ? this.#gapsOf(strand).map((place, index) => Math.floor(place) + 1 + 2 * index)
      : [];
  }

  revision(rope: RopeId): number {
    const strand = this.#simulation.strands.get(rope);
    if (!strand) return -1;

    const picture = this.#pictureOf(strand), marks = this.#gapsOf(strand);
    if (strand.isLively) marks.push(this.#state.net.drawTick, this.#state.net.time);
    for (const { particle, point } of this.#tacksOf(strand)) {
      marks.push(particle, point.x, point.y, point.z);
    }

    const isSame = picture.strandRevision === strand.revision &&
      marks.length === picture.marks.length &&
      marks.every((mark, index) => mark === picture.marks[index]);
    picture.marks = marks;
    picture.strandRevision = strand.revision;
    return isSame ? picture.revision : ++picture.revision;
  }

  drawAnchor(rope: RopeId, which: RopeEnd, point: Vec3 | null): void {
    const end = readWhichEnd(which, "ropes.drawAnchor(end)");
    const checked = point === null ? undefined : readPoint(point, "ropes.drawAnchor(point)");
    const place = this.#state.trace(rope, placeOf(end));
    const strand = place && this.#simulation.strands.get(place.rope);
    if (strand) this.#pictureOf(strand).overrides[end] = checked;
  }

  /** Whether it runs free between two predicted pawns, whose corrections jolt its particles. */
  #isPredicted({ row: { from, to }, isHeld, guides }: Strand): boolean {
    if (this.#state.net.isHost || from.kind !== "pawn" || to.kind !== "pawn") return false;
    const anchors = this.#anchors;
    return !isHeld && guides.length === 0 && (anchors.isPredicted(from) || anchors.isPredicted(to));
  }

  #pictureOf(strand: Strand): Picture {
    let picture = this.#pictures.get(strand);
    if (!picture) {
      // A strand that replaces another under the same id must not repeat its revisions.
      picture = { revision: strand.handle * 2 ** 24, strandRevision: -1, marks: [], overrides: {} };
      this.#pictures.set(strand, picture);
    }
    return picture;
  }

  /** Pending cuts as particle indices with fractions, at most one to a segment. */
  #gapsOf({ id, segments }: Strand): number[] {
    return this.#cuts.pendingOn(id)
      .map((at) => at * segments)
      .filter((place, index, all) => index === 0 || Math.floor(place) > Math.floor(all[index - 1]));
  }

  #tacksOf(strand: Strand): Tack[] {
    const { segments } = strand, tacks: Tack[] = [];
    const from = this.#drawnEnd(strand, "from"), to = this.#drawnEnd(strand, "to");
    if (from) tacks.push({ particle: 0, point: from });

    // As in the solver, a grip takes the nearest particle that nothing else has.
    const grips = strand.holdsWith(this.#drawnGrips().get(strand.id) ?? NO_GRIPS);
    const last = segments - (to ? 1 : 0);
    let taken = from ? 0 : -1;
    grips.forEach((grip, index) => {
      const nearest = Math.min(Math.round(grip.at * segments), last - (grips.length - 1 - index));
      taken = Math.max(nearest, taken + 1);
      const tack = "body" in grip
        ? this.#guideTack(strand, grip, taken)
        : { particle: taken, point: grip.position };
      if (tack && tack.particle <= last && tack.particle > (tacks.at(-1)?.particle ?? -1)) {
        tacks.push(tack);
      }
    });

    if (to) tacks.push({ particle: segments, point: to });
    return tacks;
  }

  /** Only a guide on a body or a knot is drawn elsewhere. The host's shape may have seated it a particle off. */
  #guideTack(strand: Strand, { body, position }: Guide, seat: number): Tack | undefined {
    if (body === null || seat > strand.segments) return undefined;
    return {
      particle: strand.particleNear(seat, position),
      point: this.#anchors.drawnWith(body, position),
    };
  }

  #drawnEnd(strand: Strand, end: RopeEnd): Vec3 | undefined {
    const anchor = strand.row[end];
    if (strand.strays[end]) return undefined;
    const own = anchor.kind === "moving" ? this.#pictures.get(strand)?.overrides[end] : undefined;
    return own ?? this.#anchors.drawn(strand.id, end, anchor);
  }

  #drawnGrips(): ReadonlyMap<RopeId, Grip[]> {
    const { time, drawTick: tick } = this.#state.net;
    if (this.#frame?.time !== time || this.#frame.tick !== tick) {
      this.#frame = { time, tick, grips: this.#grips.gather("drawn") };
    }
    return this.#frame.grips;
  }
}

/** Moves each tack's particle to its point, and the particles between by a blend of those moves. */
function bend(points: Float64Array, segments: number, tacks: readonly Tack[]): void {
  const moves = tacks.map(({ particle, point }) =>
    vec.subtract(
      point,
      vec.of(points[particle * 3], points[particle * 3 + 1], points[particle * 3 + 2]),
    )
  );

  for (let index = 0, next = 0; tacks.length > 0 && index <= segments; index++) {
    if (next < tacks.length - 1 && index > tacks[next].particle) next++;
    const previous = Math.max(next - 1, 0), start = tacks[previous].particle;
    const share = Math.min(1, (index - start) / (tacks[next].particle - start || 1));

    points[index * 3] += lerp(moves[previous].x, moves[next].x, share);
    points[index * 3 + 1] += lerp(moves[previous].y, moves[next].y, share);
    points[index * 3 + 2] += lerp(moves[previous].z, moves[next].z, share);
  }
}

/** Blends a line toward its chord until it is within `most` metres, or straight. Length is convex. */
function takeUp(points: Float64Array, segments: number, most: number): void {
  const pointAt = (index: number) =>
    vec.of(points[index * 3], points[index * 3 + 1], points[index * 3 + 2]);

  let length = 0;
  for (let index = 0; index < segments; index++) {
    length += vec.distance(pointAt(index), pointAt(index + 1));
  }
  const chord = vec.distance(pointAt(0), pointAt(segments));
  if (length <= Math.max(most, chord)) return;

  const share = Math.min(1, (length - most) / (length - chord));
  for (let index = 3; index < segments * 3; index++) {
    const axis = index % 3, along = Math.floor(index / 3) / segments;
    const straight = lerp(points[axis], points[segments * 3 + axis], along);
    points[index] = lerp(points[index], straight, share);
  }
}
