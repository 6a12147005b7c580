// The curve that a ride follows. It is a parabola between the anchors, so the host and the rider's
// own machine agree on it exactly, whatever their copies of the rope's particles are doing.

import { clamp, vec, type Vec3 } from "../common/mod.ts";
import { CableCurve } from "../rope/mod.ts";
import type { ZiplineDirection, ZiplinePreset } from "./api.ts";

/** Anchors whose heights are within this, in metres, count as level. */
const LEVEL = 0.1;

/** Rounds of Gauss-Newton for the nearest point. Each gains about two digits on a usual line. */
const NEAREST_ROUNDS = 6;

/** A zipline on one tick. A *place* on it is 0 at `from` and 1 at `to`, and may lie beyond both. */
export class Line {
  /** From anchor to anchor, in metres. */
  readonly span: number;
  /** The exit margin, as a share of the line. */
  readonly margin: number;

  readonly #chord: Vec3;
  readonly #curve: CableCurve;

  constructor(
    readonly from: Vec3,
    readonly to: Vec3,
    ropeLength: number,
    readonly preset: ZiplinePreset,
    /** How fast the line itself moves at a place, in m/s. */
    readonly driftAt: (place: number) => Vec3,
  ) {
    this.#chord = vec.subtract(to, from);
    this.span = vec.length(this.#chord);
    this.margin = preset.exitMargin / this.span;

    const sag = Math.max(preset.sag * this.span, slackSag(this.#chord, ropeLength));
    this.#curve = new CableCurve(from, to, sag);
  }

  /** Whether there is any line left between the two margins. */
  get isRideable(): boolean {
    return this.margin < 0.5;
  }

  cableAt(place: number): Vec3 {
    return this.#curve.pointAt(place);
  }

  /** Where a rider's position belongs: the cable, lowered by the hang offset. */
  hangAt(place: number): Vec3 {
    return vec.addScaled(this.cableAt(place), vec.UP, -this.preset.hang);
  }

  /** The unit vector along the line, toward `to`. */
  tangentAt(place: number): Vec3 {
    return vec.normalize(this.#curve.slopeAt(place));
  }

  /** The place on the hang line that is nearest to a point. */
  nearest(point: Vec3): number {
    let place = 0.5;
    for (let round = 0; round < NEAREST_ROUNDS; round++) {
      const slope = this.#curve.slopeAt(place);
      place += vec.dot(vec.subtract(point, this.hangAt(place)), slope) / vec.dot(slope, slope);
    }
    return place;
  }

  /** The place that lies a short, signed distance along the cable from another. */
  advance(place: number, metres: number): number {
    const halfway = place + metres / 2 / vec.length(this.#curve.slopeAt(place));
    return place + metres / vec.length(this.#curve.slopeAt(halfway));
  }

  /** The nearest place that is a margin clear of both ends. */
  withinMargins(place: number): number {
    return clamp(place, this.margin, 1 - this.margin);
  }

  exit(direction: ZiplineDirection): number {
    return direction > 0 ? 1 - this.margin : this.margin;
  }

  /** Which way a ride from `place` goes, for a rider who looks along `view`. */
  directionFrom(place: number, view: Vec3): ZiplineDirection {
    const facing = this.preset.twoWay ? vec.dot(view, this.tangentAt(place)) : 0;
    if (facing !== 0) return facing > 0 ? 1 : -1;
    if (Math.abs(this.#chord.y) > LEVEL) return this.#chord.y < 0 ? 1 : -1;
    return place <= 0.5 ? 1 : -1;
  }
}

/** A parabola of sag `s` over a chord `d` with a level run `h` is about `d + 8s²h²/3d³` long. */
function slackSag(chord: Vec3, ropeLength: number): number {
  const span = vec.length(chord), slack = ropeLength - span;
  if (slack <= 0 || span === 0) return 0;

  // The formula has no bound for an upright chord.
  const run = Math.max(vec.length({ ...chord, y: 0 }), span / 2);
  return Math.sqrt(3 * span * slack / 8) * span / run;
}
