// How to get from one place to another: through the doorways, and round whatever stands about.

import type { BodyId, PawnId, Vec3 } from "ropekit";
import { vec, wrapAngle } from "ropekit/extend";
import { at, FRONT_DOOR, HOUSE, KITCHEN_DOOR, VAN } from "../level/plan.ts";
import type { Kit } from "../rules/kit.ts";

/** The places lie in a row: kitchen, living room, garden, van. Each doorway leads on `outward`. */
const DOORWAYS = [
  { centre: KITCHEN_DOOR.centre, outward: at(1, 0, 0), depth: 1.7 },
  { centre: FRONT_DOOR.centre, outward: at(0, 0, 1), depth: 1.7 },
  { centre: at(VAN.x, 0, VAN.rear), outward: at(0, 0, 1), depth: VAN.ramp + 0.5 },
];

/** Those that have leaves, and in m how far a walker must be from a leaf's sill to pass it. */
const DOORS = DOORWAYS.slice(0, 2), LEAF = 1.4;

/** In m: this near a doorway's middle line, a walker goes straight through. */
const LINED_UP = 0.45;

/** What a walker feels its way with, at the height of its knees, and how far ahead in metres. */
const FEELER = { kind: "sphere", radius: 0.3 } as const, FEELER_HEIGHT = 0.6, FEELER_REACH = 0.8;

/** In radians, in order of choice. */
const SWERVES = [0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.6, -1.6];

export const gap = (a: Vec3, b: Vec3): number => Math.hypot(a.x - b.x, a.z - b.z);

export const yawToward = (from: Vec3, to: Vec3): number => Math.atan2(from.x - to.x, from.z - to.z);

function placeOf({ x, z }: Vec3): number {
  const { west, east, north, south, partition } = HOUSE;
  if (x > west && x < east && z > north && z < south) return x < partition ? 0 : 1;
  return Math.abs(x - VAN.x) < VAN.width / 2 && z > VAN.rear && z < VAN.front ? 3 : 2;
}

/** Whether a wall, or the side of the van, may lie between two points. */
export const areApart = (a: Vec3, b: Vec3): boolean => placeOf(a) !== placeOf(b);

/** The point to head for next. */
export function waypoint(from: Vec3, goal: Vec3): Vec3 {
  const here = placeOf(from), way = Math.sign(placeOf(goal) - here);

  // An open leaf gives no further, so whoever has come through a door walks clear before turning.
  for (const { centre, outward } of DOORS) {
    const [own, goals] = [from, goal].map((point) => vec.subtract(point, centre));
    const along = vec.dot(own, outward),
      aside = (offset: Vec3) => offset.x * outward.z - offset.z * outward.x;
    const isBetweenLeaves = Math.abs(along) < LEAF && Math.abs(aside(own)) < LEAF;
    const isThrough = way === 0 || way === Math.sign(along);
    if (isBetweenLeaves && isThrough && Math.abs(aside(goals)) > LEAF) {
      return vec.addScaled(from, outward, Math.sign(along));
    }
  }
  if (way === 0) return goal;

  const { centre, outward, depth } = DOORWAYS[way > 0 ? here : here - 1];
  const along = vec.dot(vec.subtract(from, centre), outward);
  const isLinedUp = gap(from, vec.addScaled(centre, outward, along)) <
    LINED_UP * (1 + Math.max(0, 1 - Math.abs(along) / depth));
  return vec.addScaled(centre, outward, isLinedUp ? along + way : -way * depth);
}

/** The yaw to walk along. It pushes doors, and what has been left in a doorway. */
export function headingFor(
  { bodies, carry, pawns, physics }: Kit,
  pawn: PawnId,
  goal: Vec3,
): number {
  const { position } = pawns.view(pawn)!, next = waypoint(position, goal);
  const direct = yawToward(position, next), knee = vec.add(position, at(0, FEELER_HEIGHT, 0));
  const reach = Math.min(FEELER_REACH, gap(position, next));
  const isPassing = DOORS.some(({ centre, depth }) =>
    gap(position, centre) < depth + FEELER_REACH && gap(goal, centre) > 2 * depth
  );
  const gives = (body: BodyId) =>
    bodies.get(body)?.kind === "door" || (isPassing && carry.holdersOf(body).length === 0);
  const blocks = (body: BodyId) => body !== carry.heldBy(pawn) && !gives(body);

  return SWERVES.map((swerve) => direct + swerve).find((yaw) => {
    const ahead = vec.addScaled(knee, at(-Math.sin(yaw), 0, -Math.cos(yaw)), reach);
    return !physics.sweep(FEELER, knee, ahead, { bodies: blocks });
  }) ?? direct;
}

/** The input that goes along `heading` for one who faces `yaw`, at a share of full speed. */
export function stride(heading: number, yaw: number, pace = 1): { forward: number; right: number } {
  const off = wrapAngle(heading - yaw);
  return { forward: Math.cos(off) * pace, right: -Math.sin(off) * pace };
}
