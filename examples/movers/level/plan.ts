// Where everything that never moves is. The colliders and the art are both built from this.
// The house's front is at z = 0 and faces +z, toward the van. All lengths are in metres.

import type { Vec3 } from "ropekit";

export const at = (x: number, y: number, z: number): Vec3 => ({ x, y, z });

/** From one figure to another, along an axis. */
export type Span = readonly [from: number, to: number];

export interface Block {
  readonly centre: Vec3;
  readonly size: Vec3;
}

export function block(x: Span, y: Span, z: Span): Block {
  const middle = ([from, to]: Span) => (from + to) / 2, extent = ([from, to]: Span) => to - from;
  return { centre: at(middle(x), middle(y), middle(z)), size: at(extent(x), extent(y), extent(z)) };
}

export const HOUSE = { west: -8, east: 6, north: -8, south: 0, partition: -2, ceiling: 3.3 };
export const WALL_THICKNESS = 0.24;

/** The balcony's floor, and the eaves. */
export const UPSTAIRS = 3.5, EAVES = 6.3;

export const DOOR_HEIGHT = 2.6;
export const FRONT_DOOR = { centre: at(2, 0, HOUSE.south), width: 2.2 };
export const KITCHEN_DOOR = { centre: at(HOUSE.partition, 0, -3.5), width: 1.5 };

export interface Opening {
  readonly kind: "door" | "window";
  readonly along: Span;
  readonly up: Span;
}

export interface Wall {
  /** The axis that it runs along. */
  readonly axis: "x" | "z";
  /** Where it is on the other one. */
  readonly across: number;
  readonly along: Span;
  /** In order along it. */
  readonly openings: readonly Opening[];
}

const window = (middle: number): Opening => ({
  kind: "window",
  along: [middle - 0.7, middle + 0.7],
  up: [1, 2.6],
});
const doorway = (middle: number, width: number): Opening => ({
  kind: "door",
  along: [middle - width / 2, middle + width / 2],
  up: [0, DOOR_HEIGHT],
});

const { west, east, north, south, partition } = HOUSE, half = WALL_THICKNESS / 2;
const WIDTH: Span = [west - half, east + half], DEPTH: Span = [north + half, south - half];

export const WALLS: readonly Wall[] = [
  {
    axis: "x",
    across: south,
    along: WIDTH,
    openings: [
      ...[-6.6, -3.4, -0.6].map(window),
      doorway(FRONT_DOOR.centre.x, FRONT_DOOR.width),
      window(4.6),
    ],
  },
  { axis: "x", across: north, along: WIDTH, openings: [-5, -0.4, 4.4].map(window) },
  { axis: "z", across: west, along: DEPTH, openings: [] },
  { axis: "z", across: east, along: DEPTH, openings: [-5.8, -2.2].map(window) },
  {
    axis: "z",
    across: partition,
    along: DEPTH,
    openings: [doorway(KITCHEN_DOOR.centre.z, KITCHEN_DOOR.width)],
  },
];

/** The blocks that make a wall with these of its openings left clear. */
export function piecesOf({ axis, across, along }: Wall, openings: readonly Opening[]): Block[] {
  const pieces: [Span, Span][] = [];
  let from = along[0];
  for (const opening of openings) {
    pieces.push([[from, opening.along[0]], [0, HOUSE.ceiling]]);
    pieces.push([opening.along, [opening.up[1], HOUSE.ceiling]]);
    if (opening.up[0] > 0) pieces.push([opening.along, [0, opening.up[0]]]);
    from = opening.along[1];
  }
  pieces.push([[from, along[1]], [0, HOUSE.ceiling]]);

  const thick: Span = [across - half, across + half];
  return pieces.map(([long, up]) => axis === "x" ? block(long, up, thick) : block(thick, up, long));
}

/** The balcony is the kitchen's roof, as far back as `north`. Its railing has a gap for the piano. */
export const BALCONY = { north: -3.5, south: 0.6, gap: [-6.2, -3.8] as Span };

export const FLOORS = [
  block(WIDTH, [HOUSE.ceiling, UPSTAIRS], [north - half, south + half]),
  block([west - half, partition], [HOUSE.ceiling, UPSTAIRS], [south + half, BALCONY.south]),
];

/** Nobody goes in, so each wing is one block. */
export const BEDROOMS = [
  block([partition, east + half], [UPSTAIRS, EAVES], [north - half, south + half]),
  block([west - half, partition], [UPSTAIRS, EAVES], [north - half, BALCONY.north]),
];

const RAIL: Span = [UPSTAIRS, UPSTAIRS + 1], EDGE: Span = [BALCONY.south - 0.1, BALCONY.south];
export const RAILINGS = [
  block([west - half, BALCONY.gap[0]], RAIL, EDGE),
  block([BALCONY.gap[1], partition], RAIL, EDGE),
  block([west - half, west], RAIL, [-2, BALCONY.south]),
];

/** Up the west wall to the balcony. The last step is the landing. */
export const STAIRS = Array.from({ length: 14 }, (_, step) => {
  const front = 2.3 - step * 0.33, back = step === 13 ? BALCONY.north : front - 0.33;
  return block([west - 1.6, west - half], [0, UPSTAIRS * (step + 1) / 14], [back, front]);
});

export const COUNTER = block([west + half, -3.4], [0, 0.95], [north + half, north + 0.85]);
export const HEARTH = block([1.1, 2.9], [0, HOUSE.ceiling], [north + half, north + 0.6]);

/** The piano's rope runs over `pulley` and under `fairlead`, so that it is pulled level, to `cleat`. */
export const HOIST = {
  pulley: at(-5, 7.3, 1.5),
  fairlead: at(-7.6, 0.95, 2.6),
  cleat: at(-7.6, 0.95, 6),
};

/** The inside of the van, which is open toward the house, and how far its ramp reaches. */
export const VAN = { x: 2, width: 3.2, rear: 9, front: 15, floor: 0.5, roof: 3.4, ramp: 2.4 };

const left = VAN.x - VAN.width / 2, right = VAN.x + VAN.width / 2;
const LENGTH: Span = [VAN.rear, VAN.front], HEIGHT: Span = [VAN.floor, VAN.roof];

export const CARGO_SPACE = block([left, right], HEIGHT, LENGTH);
export const VAN_FLOOR = block([left - 0.1, right + 0.1], [0, VAN.floor], LENGTH);
export const VAN_PANELS = [
  block([left - 0.1, left], HEIGHT, LENGTH),
  block([right, right + 0.1], HEIGHT, LENGTH),
  block([left - 0.1, right + 0.1], HEIGHT, [VAN.front, VAN.front + 0.1]),
  block([left - 0.1, right + 0.1], [VAN.roof, VAN.roof + 0.1], [VAN.rear, VAN.front + 0.1]),
];
export const CAB = block([left + 0.1, right - 0.1], [0, 2.6], [VAN.front + 0.1, VAN.front + 2.3]);
export const RAMP = [left, right].flatMap((x) => [
  at(x, 0, VAN.rear - VAN.ramp),
  at(x, 0, VAN.rear),
  at(x, VAN.floor, VAN.rear),
]);

/** Nothing gets past the fence. */
export const GARDEN = { west: -14, east: 13, north: -12, south: 20 };

export const TREES = [at(9.5, 0, -6), at(11.5, 0, 2), at(-11.5, 0, 10), at(-6, 0, 16.5)];

/** Where a mover starts, by seat. */
export const STARTS = [1.2, 2.8, -0.2, 4.2].map((x) => at(x, 0, 5));
