// The six mesas. A tour leads from the camp by zipline, bridge, lift and swing, and back by grapple.
// The yard lies over a drawbridge, east of the camp.

import type { Vec3 } from "ropekit";

export const at = (x: number, y: number, z: number): Vec3 => ({ x, y, z });

/** A flat-topped pillar of rock. North is -Z. */
export interface Mesa {
  readonly west: number;
  readonly east: number;
  readonly north: number;
  readonly south: number;
  readonly top: number;
  /** Where a player who falls near it is put back. */
  readonly landing: Vec3;
}

export const MESAS = {
  camp: { west: -10, east: 18, north: -8, south: 10, top: 0, landing: at(0, 0, 5) },
  quarry: { west: -8, east: 16, north: -47, south: -26, top: -4, landing: at(1, -4, -36) },
  fort: { west: -36, east: -18, north: -44, south: -28, top: -4, landing: at(-21, -4, -35) },
  lookout: { west: -36, east: -25, north: -28, south: -15, top: 2, landing: at(-30, 2, -22) },
  spire: { west: -35, east: -21, north: -7, south: 6, top: 1, landing: at(-27, 1, 0) },
  // Whoever falls near it lands by the windlass, and so is never shut in.
  yard: { west: 22.5, east: 39, north: -4, south: 10, top: 0, landing: at(15, 0, 3) },
} satisfies Record<string, Mesa>;

/** Below this a pawn or a body has fallen. */
export const ABYSS = -32;

/** The rim as x and z, anticlockwise from above: a rectangle with its corners worn off unevenly. */
export function rimOf({ west, east, north, south }: Omit<Mesa, "landing">): [number, number][] {
  const wear = Math.min(1, (east - west) / 16, (south - north) / 16);
  const corners = [[west, south, 1, -1], [east, south, -1, -1], [east, north, -1, 1], [
    west,
    north,
    1,
    1,
  ]];

  return corners.flatMap(([x, z, inX, inZ], index) => {
    const long = wear * (3 + index % 3 * 0.4), short = wear * (3.6 - index * 0.3);
    const curve: [number, number][] = [
      [x, z + inZ * long],
      [x + inX * short * 0.3, z + inZ * long * 0.3],
      [x + inX * short, z],
    ];
    return index % 2 === 0 ? curve : curve.reverse();
  });
}

export function mesaNearest({ x, z }: Vec3): Mesa {
  const gap = ({ west, east, north, south }: Mesa) =>
    Math.hypot(Math.max(west - x, 0, x - east), Math.max(north - z, 0, z - south));
  return Object.values(MESAS).reduce((best, mesa) => gap(mesa) < gap(best) ? mesa : best);
}
