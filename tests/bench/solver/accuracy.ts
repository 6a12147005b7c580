// How true to life each contender is, measured the same way for all, from its points alone.

import { vec, type Vec3 } from "../../../common/mod.ts";
import { type Contender, GRAVITY, hanging, massesOf, raised, TICK } from "./scenes.ts";

const ANCHOR = vec.of(0, 10, 0);

/** The worst stretch in 10 s, with 1,000 kg let go level with the anchor. */
export async function stretchPercent(contender: Contender): Promise<number> {
  const simulation = await contender({
    ropes: [{ ...raised(ANCHOR, Math.PI / 2), endMass: 1000 }],
  });
  let longest = 0;
  for (let tick = 0; tick < 600; tick++) {
    simulation.step();
    const points = simulation.points(0);
    const length = points.slice(1).reduce(
      (sum, point, i) => sum + vec.distance(point, points[i]),
      0,
    );
    longest = Math.max(longest, length);
  }
  return (longest / 8 - 1) * 100;
}

/** After 15 s, the worst distance of a point from the curve of 10 m hung over 8 m. */
export async function catenaryErrorMm(contender: Contender): Promise<number> {
  const simulation = await contender(hanging());
  for (let tick = 0; tick < 900; tick++) simulation.step();

  // The curve is a·cosh(x / a), where 2a·sinh(4 / a) = 10.
  let a = 3;
  for (let round = 0; round < 200; round++) a = 4 / Math.asinh(5 / a);
  const errors = simulation.points(0).map(({ x, y, z }) => {
    const height = 10 + a * (Math.cosh((x - 4) / a) - Math.cosh(4 / a));
    return Math.hypot((y - height) / Math.cosh((x - 4) / a), z);
  });
  return Math.max(...errors) * 1000;
}

/** What a rope let go from 20° keeps after 5 s, of its energy above hanging still. */
export async function energyKeptPercent(contender: Contender): Promise<number> {
  const rope = raised(ANCHOR, 20 * Math.PI / 180), masses = massesOf(rope);
  const potential = (points: Vec3[]) =>
    points.reduce((sum, { y }, index) => sum + masses[index] * GRAVITY * y, 0);

  // Hanging still is each engine's own, since some stretch under the rope's weight.
  const still = await contender({ ropes: [raised(ANCHOR, 0)], damping: 2 });
  for (let tick = 0; tick < 300; tick++) still.step();
  const lowest = potential(still.points(0));

  const simulation = await contender({ ropes: [rope] });
  for (let tick = 0; tick < 298; tick++) simulation.step();
  const [before, now, after] = [0, 1, 2].map(() => (simulation.step(), simulation.points(0)));
  const kinetic = masses.reduce(
    (sum, mass, index) =>
      sum + mass / 2 * (vec.distance(before[index], after[index]) / TICK / 2) ** 2,
    0,
  );
  const start = potential(rope.points) - potential(raised(ANCHOR, 0).points);
  return (potential(now) - lowest + kinetic) / start * 100;
}
