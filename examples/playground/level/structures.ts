// All that is built on the mesas and never moves, and the points that ropes hang from.

import type { Vec3 } from "ropekit";
import { at } from "./ground.ts";

/** A solid, upright box. */
export interface Block {
  readonly look: "timber" | "stone";
  readonly centre: Vec3;
  readonly size: Vec3;
}

/** Two posts and a beam. `hook` is just under the middle of the beam. */
export interface Gantry {
  readonly hook: Vec3;
  readonly ground: number;
  readonly width: number;
  /** The axis that the beam lies along. */
  readonly along: "x" | "z";
}

export const TIMBER = 0.3;

export const GANTRIES = {
  crate: { hook: at(-3.5, 4.2, -1), ground: 0, width: 3.6, along: "x" },
  hoists: { hook: at(12.6, 4.2, -3), ground: 0, width: 5.6, along: "x" },
  ziplineTop: { hook: at(4, 3.3, -3.5), ground: 0, width: 3, along: "x" },
  ziplineFoot: { hook: at(4, -0.7, -33), ground: -4, width: 3, along: "x" },
  ball: { hook: at(11.5, 3, -38), ground: -4, width: 5, along: "x" },
  tray: { hook: at(4, 0.6, -44), ground: -4, width: 4, along: "x" },
  rubber: { hook: at(-2.5, 1, -43), ground: -4, width: 3.4, along: "x" },
  drape: { hook: at(-2.5, -1.5, -30), ground: -4, width: 2.4, along: "z" },
  bridgeEast: { hook: at(-7.5, -0.5, -36), ground: -4, width: 3.2, along: "z" },
  bridgeWest: { hook: at(-18.5, -0.5, -36), ground: -4, width: 3.2, along: "z" },
  swingNorth: { hook: at(-30, 10.5, -16), ground: 2, width: 4, along: "x" },
  swingSouth: { hook: at(-30, 10.5, -6), ground: 1, width: 4, along: "x" },
  drawbridge: { hook: at(17.3, 4.9, 3), ground: 0, width: 3.2, along: "z" },
  ragdoll: { hook: at(34.5, 4, 3), ground: 0, width: 3.4, along: "z" },
} satisfies Record<string, Gantry>;

export const SWING_HOOK = at(-30, 10.8, -11.9);

/** How far to each side of a bridge gantry's hook a main cable is made fast. */
export const CABLE_SPREAD = 1.25;

/** A stone hangs under `head`, the height of the fixed sheaves, by this many parts of one rope. */
export interface Hoist {
  readonly head: Vec3;
  readonly parts: 1 | 4;
}

export const HOISTS = {
  pulley: { head: at(11.2, 3.85, -3), parts: 1 },
  tackle: { head: at(13.5, 3.85, -3), parts: 4 },
} satisfies Record<string, Hoist>;

/** A player lifts about 80 kg. `eye` is how far above the stone's middle the rope takes it. */
export const STONE = { size: at(1.1, 0.7, 0.8), mass: 200, eye: 0.65 };

export const SHEAVE_RADIUS = 0.16;

/** A hoist's sheaves, as the rope meets them: by turns on the stone and fixed, and the last fixed. */
export function sheavesOf(parts: number): { x: number; isFixed: boolean }[] {
  return Array.from({ length: parts }, (_, index) => ({
    x: (2 * index + 2 - parts) * SHEAVE_RADIUS,
    isFixed: (parts - index) % 2 === 1,
  }));
}

/** The cargo net's mesh is finer than the smallest crate. */
export const NET = { centre: at(11.5, 1.15, 5.5), ground: 0, side: 2.3, strands: 4 };

/** How far the posts of its frame rise above it. */
export const NET_POSTS = { west: 0.25, east: 2.3 };

/** Something for the grapple's line to wind round. */
export const PILLAR = { centre: at(-30, 4.5, 0.3), radius: 0.55, height: 7 };

/** Where the wrecking ball is held back to, and where the draped rope is made fast. */
export const BALL_CLEAT = at(11.5, -1.6, -29.7), DRAPE_CLEAT = at(-5, -2.6, -30);

/** The middle of each when it is down, and how far it rises. */
export const GATE = { centre: at(-24, -2.3, -36), size: at(0.3, 3.4, 3.2), rise: 2.9 };
export const LIFT = { centre: at(-30.5, -3.88, -29.6), size: at(3, 0.2, 3), rise: 5.8 };

export const WINCH = at(-22.2, -3, -39.2), LEVER = at(-27.8, -3, -31.6);

/** The deck turns about its upper, near edge. `eye` is where a rope takes it, in its own frame. */
export const DRAWBRIDGE = {
  hinge: at(18.03, 0, 3),
  size: at(4.42, 0.2, 2.2),
  eye: at(2, 0.15, 1),
  /** In radians above level. */
  raised: 1.15,
};
export const WINDLASS = at(16, 1, 5.5);

/** As it is when shut. It stands a little clear of the ground and of its frame. */
export const DOOR = { centre: at(26.5, 1.1, 3), size: at(0.1, 2.1, 1.4) };

/** Something for the grapple to bite, above the last gap. */
export const BALLOON = { centre: at(-15.5, 13.5, -1), radius: 3.4 };

const timber = (centre: Vec3, size: Vec3): Block => ({ look: "timber", centre, size });
const stone = (centre: Vec3, size: Vec3): Block => ({ look: "stone", centre, size });

function post(x: number, z: number, bottom: number, top: number): Block {
  return timber(at(x, (bottom + top) / 2, z), at(TIMBER, top - bottom, TIMBER));
}

function blocksOf({ hook: { x, y, z }, ground, width, along }: Gantry): Block[] {
  const [dx, dz] = along === "x" ? [width / 2, 0] : [0, width / 2];
  const beam = at(dx ? width + 0.9 : TIMBER + 0.04, TIMBER, dz ? width + 0.9 : TIMBER + 0.04);

  return [
    post(x - dx, z - dz, ground, y + 0.55),
    post(x + dx, z + dz, ground, y + 0.55),
    timber(at(x, y + 0.05 + TIMBER / 2, z), beam),
  ];
}

/** Four rails on four posts, a little clear of the ropes' ends, and boards that stop a long throw. */
function netFrame({ centre: { x, y, z }, ground, side }: typeof NET): Block[] {
  const rail = 0.1, out = side / 2 + rail / 2 + 0.03;
  const frame = [-out, out].flatMap((edge) => [
    timber(at(x, y, z + edge), at(2 * out, rail, rail)),
    timber(at(x + edge, y, z), at(rail, rail, 2 * out)),
    post(x - out, z + edge, ground, y + NET_POSTS.west),
    post(x + out, z + edge, ground, y + NET_POSTS.east),
  ]);
  const boards = [0.45, 0.95, 1.45, 1.95].map((up) =>
    timber(at(x + out, y + up, z), at(0.1, 0.36, 2 * out))
  );
  return [...frame, ...boards];
}

export const BLOCKS: readonly Block[] = [
  ...Object.values(GANTRIES).flatMap(blocksOf),
  ...netFrame(NET),
  timber(at(SWING_HOOK.x, SWING_HOOK.y + 0.2, -11), at(TIMBER, TIMBER, 11.4)),
  post(BALL_CLEAT.x, BALL_CLEAT.z + 0.2, -4, BALL_CLEAT.y + 0.3),
  post(DRAPE_CLEAT.x - 0.2, DRAPE_CLEAT.z, -4, DRAPE_CLEAT.y + 0.2),

  // The fort's wall, and its gatehouse.
  stone(at(-24, -2.3, -41.5), at(1, 3.4, 5)),
  stone(at(-24, -2.3, -30.5), at(1, 3.4, 5)),
  stone(at(-24, -0.6, -38.4), at(1.6, 6.8, 1.6)),
  stone(at(-24, -0.6, -33.6), at(1.6, 6.8, 1.6)),
  timber(at(-24, 2.6, -36), at(0.6, 0.4, 3.4)),

  // The yard's wall, and the door's frame.
  stone(at(26.5, 0.6, -0.95), at(0.6, 1.2, 5.7)),
  stone(at(26.5, 0.6, 6.95), at(0.6, 1.2, 5.7)),
  post(26.5, 2.05, 0, 2.25),
  post(26.5, 3.95, 0, 2.25),
  timber(at(26.5, 2.4, 3), at(0.4, TIMBER, 2.7)),

  // The lift's guides.
  post(-32.25, -28.3, -4, 3.6),
  post(-28.75, -28.3, -4, 3.6),
];
