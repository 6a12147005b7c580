// How a trolley runs along its line. It has no mass of its own: it goes wherever its sling is square
// to the cable, so the sling's pull drives the body down the slope and never holds it back.

import { clamp, vec, type Vec3 } from "../../../common/mod.ts";
import { CableCurve } from "../../path/cable_curve.ts";

/** The least that a loaded cable sags at its middle, as a share of its span. */
const LEAST_SAG = 0.02;
/** In m: how far from each anchor a trolley stops. */
const END_STOP = 1;
/** Rolling resistance: the slope that a trolley rests on. */
const ROLLING = 0.03;
/** In m/s²: how it brakes as it comes to an end stop. */
const BRAKING = 3;

/** The path of a trolley on a cable. A *place* on it is 0 at `from` and 1 at `to`. */
export class Track {
  readonly #span: number;
  readonly #curve: CableCurve;

  constructor(from: Vec3, to: Vec3, length: number) {
    this.#span = Math.max(vec.distance(from, to), 1e-3);

    // A point load draws a slack cable into a V. A parabola this deep stays within all such Vs.
    const depth = Math.sqrt(Math.max(0, length * length - this.#span * this.#span)) / 2;
    this.#curve = new CableCurve(from, to, Math.max(LEAST_SAG * this.#span, depth));
  }

  pointAt(place: number): Vec3 {
    return this.#curve.pointAt(place);
  }

  /** The place between the end stops that is nearest to a point. */
  nearest(point: Vec3): number {
    let place = 0.5;
    for (let round = 0; round < 8; round++) {
      const slope = this.#curve.slopeAt(place), off = vec.subtract(point, this.pointAt(place));
      place = this.#withinStops(place + vec.dot(off, slope) / (vec.dot(slope, slope) || 1));
    }
    return place;
  }

  /** Where a trolley rolls to in `seconds`, while its sling's lower end goes to `hook`. */
  roll(place: number, hook: Vec3, topSpeed: number, seconds: number): number {
    const slope = this.#curve.slopeAt(place), scale = vec.length(slope) || 1;
    const sling = vec.subtract(hook, this.pointAt(place)), lead = vec.dot(sling, slope) / scale;
    const wanted = Math.max(0, Math.abs(lead) - ROLLING * vec.length(sling));

    const left = Math.abs(this.#withinStops(lead > 0 ? 1 : 0) - place) * scale;
    const speed = Math.min(topSpeed, Math.sqrt(2 * BRAKING * left));
    return this.#withinStops(place + Math.sign(lead) * Math.min(wanted, speed * seconds) / scale);
  }

  #withinStops(place: number): number {
    const margin = Math.min(END_STOP / this.#span, 0.5);
    return clamp(place, margin, 1 - margin);
  }
}
