// The stations in which ropes run through pulleys, or are tied to each other.

import type { BodyId, RopeId, Vec3 } from "ropekit";
import { at } from "./ground.ts";
import { box, gap, type Kit, type Pieces } from "./pieces.ts";
import {
  CABLE_SPREAD,
  GANTRIES,
  type Hoist,
  NET,
  SHEAVE_RADIUS,
  sheavesOf,
  STONE,
} from "./structures.ts";

const PLANKS = 7;

/** How far the bridge's cables dip below their anchors, in m. */
const SAG = 2.3;

/** A stone that hangs by `parts` lengths of one rope, whose free end is there to be hauled. */
export function hoist({ bodies, ropes }: Kit, rig: Hoist): Pieces {
  const { head, parts } = rig, { ground } = GANTRIES.hoists;
  const body = bodies.spawn({
    kind: parts > 1 ? "stone-with-block" : "stone",
    shape: { kind: "box", size: STONE.size },
    mass: STONE.mass,
    position: { ...head, y: ground + STONE.size.y / 2 },
  });

  // A pulley is a point. One at each side of a sheave keeps the parts of the rope parallel.
  const onHead = (x: number) => ({ ...head, x: head.x + x });
  const onStone = (x: number) => ({ body, point: at(x, STONE.eye, 0) });
  const sheaves = sheavesOf(parts);
  const through = sheaves.flatMap(({ x, isFixed }) =>
    [x - SHEAVE_RADIUS, x + SHEAVE_RADIUS].map((side) => isFixed ? onHead(side) : onStone(side))
  );

  const start = sheaves[0].x - SHEAVE_RADIUS, end = sheaves.at(-1)!.x + SHEAVE_RADIUS;
  const rope = ropes.spawn({
    preset: "tackle",
    from: sheaves[0].isFixed ? onStone(start) : onHead(start),
    through,
    to: { free: at(head.x + end, ground + 0.05, head.z + 3) },
  });
  return { bodies: [body], ropes: [rope] };
}

/** Ropes across a frame both ways, knotted where they cross. */
export function cargoNet({ ropes }: Kit): Pieces {
  const { centre: { x, y, z }, side, strands } = NET, half = side / 2;
  const places = Array.from({ length: strands }, (_, index) => (index + 1) / (strands + 1));
  const strand = (from: Vec3, to: Vec3) =>
    ropes.spawn({ preset: "net", from, to, length: 1.08 * side, segments: 2 * (strands + 1) });

  const offsets = places.map((place) => place * side - half);
  const rows = offsets.map((off) => strand(at(x - half, y, z + off), at(x + half, y, z + off)));
  const columns = offsets.map((off) => strand(at(x + off, y, z - half), at(x + off, y, z + half)));

  rows.forEach((row, i) =>
    columns.forEach((rope, j) => ropes.pin(row, { rope, at: places[i] }, { at: places[j] }))
  );
  return { bodies: [], ropes: [...rows, ...columns] };
}

/** Each plank hangs by its corners from two main cables, which come first among the ropes. */
export function bridge({ bodies, ropes }: Kit): Pieces {
  const { hook: west, ground } = GANTRIES.bridgeWest, east = GANTRIES.bridgeEast.hook;
  const middle = (west.x + east.x) / 2, span = east.x - west.x, pitch = 10 / PLANKS;
  const eye = at(pitch / 2 - 0.16, 0.07, 0.92);

  const planks: BodyId[] = [], corners: { body: BodyId; along: number; x: number }[] = [];
  for (let index = 0; index < PLANKS; index++) {
    const x = middle + (index - (PLANKS - 1) / 2) * pitch;
    const body = bodies.spawn({
      kind: "plank",
      shape: box(pitch - 0.16, 2 * eye.y, 2),
      mass: 250,
      position: at(x, ground - eye.y, west.z),
    });
    planks.push(body);
    for (const along of [-eye.x, eye.x]) corners.push({ body, along, x: x + along });
  }

  // Under equal loads a cable dips as a beam's bending moment grows, so the bridge starts at rest.
  const momentAt = (x: number) =>
    corners.reduce(
      (sum, load) => sum + (Math.min(x, load.x) - west.x) * (east.x - Math.max(x, load.x)) / span,
      0,
    );

  const cables: RopeId[] = [], hangers: RopeId[] = [];
  for (const side of [-1, 1]) {
    // A cable and its hangers lie in one plane, which leans outward and so steadies the deck.
    const points = [west.x, ...corners.map(({ x }) => x), east.x].map((x) => {
      const y = west.y - SAG * momentAt(x) / momentAt(middle);
      const out = eye.z + (CABLE_SPREAD - eye.z) * (y - ground) / (west.y - ground);
      return at(x, y, west.z + side * out);
    });

    let length = 0;
    const knots = points.slice(1).map((point, index) => length += gap(points[index], point));
    const [from, to, via] = [points[0], points.at(-1)!, points.slice(1, -1)];
    const rope = ropes.spawn({ preset: "main-cable", from, via, to });
    cables.push(rope);

    corners.forEach(({ body, along }, index) =>
      hangers.push(ropes.spawn({
        preset: "hanger",
        from: { rope, at: knots[index] / length },
        to: { body, point: at(along, eye.y, side * eye.z) },
        length: gap(via[index], at(via[index].x, ground, west.z + side * eye.z)),
        segments: 4,
      }))
    );
  }
  return { bodies: planks, ropes: [...cables, ...hangers] };
}
