// Where bends come to lie along their edges.
//
// Bend i is at Pᵢ = Oᵢ + sᵢ·dᵢ, and the rope's length is Σ |Pᵢ₊₁ − Pᵢ|, which is convex in s. With uᵢ
// the unit vector of the span that leaves bend i, and lᵢ its length:
//
//   ∂/∂sᵢ        = dᵢ · (uᵢ₋₁ − uᵢ)
//   ∂²/∂sᵢ²      = (1 − (dᵢ·uᵢ₋₁)²) / lᵢ₋₁ + (1 − (dᵢ·uᵢ)²) / lᵢ
//   ∂²/∂sᵢ∂sᵢ₊₁  = −(dᵢ·dᵢ₊₁ − (dᵢ·uᵢ)(dᵢ₊₁·uᵢ)) / lᵢ
//
// Newton's method moves all of them at once. One at a time, the bends round a thin pole would each
// wait for the others. Friction adds μ·N·|sᵢ − its start|, where N is the pull across the edge.

import { clamp, vec, type Vec3 } from "../../common/mod.ts";

const MOST_STEPS = 40, MOST_HALVINGS = 24;
/** In m: a step that is shorter ends the search. */
const NEAR_ENOUGH = 1e-6;
/** In m: no span counts as shorter, so that two bends at one point still have a slope. */
const SHORTEST_SPAN = 1e-4;
/** As a share of the tension: a pull along an edge that is only rounding. */
const LEAST_PULL = 1e-7;

/** A bend's freedom to slide. */
export interface Slider {
  readonly origin: Vec3;
  readonly direction: Vec3;
  /** In m from the origin: where it is, and how far it may go. */
  readonly start: number;
  least: number;
  most: number;
  readonly friction: number;
}

/** Where a bend comes to lie, and which way it is still pulled: -1, 0 or 1. */
export interface Slid {
  readonly along: number;
  readonly pulled: number;
}

export function slide(from: Vec3, sliders: readonly Slider[], to: Vec3): Slid[] {
  const spansAt = (places: readonly number[]) => {
    const points = sliders.map(({ origin, direction }, i) =>
      vec.addScaled(origin, direction, places[i])
    );
    return [...points, to].map((point, i) => spanBetween(points[i - 1] ?? from, point));
  };

  let places = sliders.map(({ start }) => start), spans = spansAt(places);
  const holds = sliders.map(({ direction, friction }, i) =>
    friction * vec.length(vec.cross(direction, vec.subtract(spans[i].unit, spans[i + 1].unit)))
  );
  const costOf = (places: readonly number[], spans: readonly Span[]) =>
    spans.reduce((sum, { length }) => sum + length, 0) +
    holds.reduce((sum, hold, i) => sum + hold * Math.abs(places[i] - sliders[i].start), 0);
  const slopesNow = () =>
    sliders.map(({ direction, start }, i) => {
      const slope = vec.dot(direction, vec.subtract(spans[i].unit, spans[i + 1].unit));
      return places[i] === start
        ? slope - clamp(slope, -holds[i], holds[i])
        : slope + holds[i] * Math.sign(places[i] - start);
    });

  for (let count = 0; count < MOST_STEPS; count++) {
    const slopes = slopesNow();
    // With friction the cost has a kink at the start, so a step stays on one side of that.
    const ranges = sliders.map(({ start, least, most }, i): Range => {
      if (holds[i] === 0) return [least, most];
      const side = Math.sign(places[i] - start || -slopes[i]);
      return [side < 0 ? least : start, side > 0 ? most : start];
    });
    const step = boundedStep(sliders, spans, slopes, places, ranges);

    // As far as the first bound, and then back until the rope is shorter.
    const room = step.map((move, i) => move ? (ranges[i][move > 0 ? 1 : 0] - places[i]) / move : 2);
    const cost = costOf(places, spans), longest = Math.max(...step.map(Math.abs));
    if (longest < NEAR_ENOUGH) break;

    let share = Math.min(1, ...room), halvings = 0;
    for (; halvings < MOST_HALVINGS; halvings++, share /= 2) {
      const tried = places.map((place, i) =>
        share >= room[i] ? ranges[i][step[i] > 0 ? 1 : 0] : place + share * step[i]
      );
      const triedSpans = spansAt(tried);
      if (costOf(tried, triedSpans) > cost) continue;
      [places, spans] = [tried, triedSpans];
      break;
    }
    if (halvings === MOST_HALVINGS) break;
  }

  return slopesNow().map((slope, i) => ({
    along: places[i],
    pulled: Math.abs(slope) > LEAST_PULL ? -Math.sign(slope) : 0,
  }));
}

type Range = readonly [number, number];

interface Span {
  readonly unit: Vec3;
  readonly length: number;
}

function spanBetween(from: Vec3, to: Vec3): Span {
  const way = vec.subtract(to, from);
  const length = Math.sqrt(vec.dot(way, way) + SHORTEST_SPAN * SHORTEST_SPAN);
  return { unit: vec.scale(way, 1 / length), length };
}

/** Newton's step for the bends that are free. One that it would push past its bound is not. */
function boundedStep(
  sliders: readonly Slider[],
  spans: readonly Span[],
  slopes: readonly number[],
  places: readonly number[],
  ranges: readonly Range[],
): number[] {
  const isBlocked = (move: number, i: number) =>
    move > 0 && places[i] >= ranges[i][1] || move < 0 && places[i] <= ranges[i][0];
  const isHeld = slopes.map((slope, i) => ranges[i][0] === ranges[i][1] || isBlocked(-slope, i));

  while (true) {
    const step = newtonStep(sliders, spans, slopes, isHeld), blocked = step.findIndex(isBlocked);
    if (blocked < 0) return step;
    isHeld[blocked] = true;
  }
}

/** Thomas's algorithm, since each bend is coupled to its two neighbours alone. */
function newtonStep(
  sliders: readonly Slider[],
  spans: readonly Span[],
  slopes: readonly number[],
  isHeld: readonly boolean[],
): number[] {
  const curvature = (a: Vec3, b: Vec3, { unit, length }: Span) =>
    (vec.dot(a, b) - vec.dot(a, unit) * vec.dot(b, unit)) / length;
  const upper: number[] = [], step: number[] = [];

  let coupling = 0;
  sliders.forEach(({ direction }, i) => {
    const own = curvature(direction, direction, spans[i]) +
      curvature(direction, direction, spans[i + 1]);
    const pivot = Math.max(own - coupling * (upper[i - 1] ?? 0), 1e-9);
    step[i] = isHeld[i] ? 0 : (-slopes[i] - coupling * (step[i - 1] ?? 0)) / pivot;

    const next = isHeld[i] || isHeld[i + 1] ? undefined : sliders[i + 1];
    coupling = next ? -curvature(direction, next.direction, spans[i + 1]) : 0;
    upper[i] = coupling / pivot;
  });
  for (let i = sliders.length - 2; i >= 0; i--) step[i] -= upper[i] * step[i + 1];
  return step;
}
