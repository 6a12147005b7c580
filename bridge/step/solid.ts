// Pawns that block and carry each other. A step meets the others where its player saw them, so the
// host and the owner agree. The host also stops it at where they now are, which costs a correction
// when two run at each other. Only that may push a pawn aside: two who each gave way to the other's
// past would chase each other for ever.

import { type PawnId, pose, vec, type Vec3 } from "../../common/mod.ts";
import type { Hit, Queries } from "../../physics/mod.ts";
import { SKIN } from "../bridges/character/capsule.ts";
import { pawnsAmong, type PlacedPawn } from "../queries.ts";
import type { PawnStep } from "../seam.ts";
import type { PawnPose, PawnState } from "../state.ts";
import { FOOTING_REACH, type Mount, velocityOver, WALKABLE } from "./footing.ts";
import { grown, shapeOf, slideShape } from "./geometry.ts";
import { sectionOf } from "./locks.ts";
import { obstaclesOf } from "./obstacles.ts";

/** In m: pawns further off than this cannot be met within a step. */
const RANGE = 5;

/** In m: an overlap that the rounding of poses explains. Yielding to it would let one pawn push another. */
const TOUCHING = 0.01;

/** In m: a pawn that has moved less than this since it was seen counts as being where it was seen. */
const UNMOVED = 0.05;

/** In m: a carrier that has gone further than this in one step was teleported, and goes alone. */
const FURTHEST_CARRY = 2;

const TALLEST_STACK = 16;

/** The top of a pawn on a recent tick, which is what carries another. */
function headAt(state: PawnState, pawn: PawnId, tick: number): Vec3 | undefined {
  const info = state.rows.get(pawn), seen = info && state.poses.at(pawn, tick);
  const rise = seen && shapeOf(info, state.settings.character, seen.mode).rise;
  return seen && vec.addScaled(seen.position, vec.UP, 2 * rise!);
}

/** Where a place on a body or on a pawn was on a recent tick. */
export function placeOn(state: PawnState, mount: Mount, tick: number): Vec3 | undefined {
  if ("body" in mount) {
    const ground = state.bodies.seam.poseAt(mount.body, tick);
    return ground && pose.toWorld(ground, mount.local);
  }
  const head = headAt(state, mount.pawn, tick);
  return head && vec.add(head, mount.local);
}

/** All that stops a pawn's own move. A hit on another pawn has neither a `body` nor a `static`. */
export function blockersOf(state: PawnState, step: PawnStep): Queries {
  const world = obstaclesOf(state, step);
  if (!state.settings.solid) return world;

  const seen = othersSeen(state, step);
  const now = step.role === "host" ? othersNow(state, step, seen) : [];
  const placed = [...new Set([...seen, ...now])];
  if (placed.length === 0) return world;

  const others = sectionOf(pawnsAmong(state, placed), step.info);
  const nearer = (hit: Hit | null, other: Hit | null) =>
    other && other.fraction < (hit?.fraction ?? 2) ? { ...other, body: null } : hit;

  return {
    raycast: (from, to, filter) =>
      nearer(world.raycast(from, to, filter), others.raycast(from, to)),
    sweep: (shape, from, to, filter) =>
      nearer(world.sweep(shape, from, to, filter), others.sweep(shape, from, to)),
    overlaps: (shape, at, filter) => [
      ...world.overlaps(shape, at, filter),
      ...others.overlaps(shape, at).flatMap((overlap) => {
        const isFirm = overlap.normal.y >= WALKABLE || now.includes(placed[overlap.body!]);
        return isFirm && overlap.depth > TOUCHING ? { ...overlap, body: null } : [];
      }),
    ],
  };
}

/** Whether nothing but the level can stop a pawn where it is. */
export function isAlone(state: PawnState, step: PawnStep): boolean {
  if (!step.isClearOfBodies) return false;
  if (!state.settings.solid) return true;
  return othersSeen(state, step).length === 0 &&
    (step.role !== "host" || othersNow(state, step, []).length === 0);
}

/** Takes a pawn along with the one that it stands on, as far as the level lets it. */
export function followCarrier(state: PawnState, step: PawnStep): void {
  const { carrier, position, mode } = step.motion;
  if (!carrier) return;

  const place = placeOn(state, carrier, step.viewTick);
  const travel = place && vec.subtract(place, position);
  if (!travel || vec.length(travel) > FURTHEST_CARRY) return step.move({ carrier: null });

  const { shape, rise } = shapeOf(step.info, state.settings.character, mode);
  const centre = vec.addScaled(position, vec.UP, rise);
  const reached = slideShape(obstaclesOf(state, step), grown(shape, -SKIN), centre, travel);
  step.move({ position: vec.addScaled(reached, vec.UP, -rise) });
}

/** Notes which pawn a step has ended on. Its velocity is relative to that pawn, as to a footing. */
export function settleOnCarrier(state: PawnState, step: PawnStep): void {
  if (state.settings.solid || step.motion.carrier) findCarrier(state, step);
}

function findCarrier(state: PawnState, step: PawnStep): void {
  const { position, velocity, mode, footing, carrier: before } = step.motion, { viewTick } = step;
  const placed = footing || mode === "falling" || mode === "floating"
    ? []
    : othersSeen(state, step);
  if (placed.length === 0 && !before) return;

  const { shape, rise } = shapeOf(step.info, state.settings.character, mode);
  const from = vec.addScaled(position, vec.UP, rise);
  const hit = sectionOf(pawnsAmong(state, placed), step.info)
    .sweep(shape, from, vec.addScaled(from, vec.UP, -FOOTING_REACH));
  const pawn = hit && hit.normal.y >= WALKABLE ? placed[hit.body!].pawn : undefined;

  const velocityOf = (pawn?: PawnId) =>
    velocityOver(viewTick, (tick) => pawn === undefined ? pawn : headAt(state, pawn, tick));
  const change = vec.subtract(velocityOf(before?.pawn), velocityOf(pawn));
  step.move({
    velocity: vec.add(velocity, mode === "falling" ? change : { ...change, y: 0 }),
    carrier: pawn === undefined
      ? null
      : { pawn, local: vec.subtract(position, headAt(state, pawn, viewTick)!) },
  });
}

function othersSeen(state: PawnState, step: PawnStep): PlacedPawn[] {
  return blockingPawns(state, step, (pawn) => state.poses.at(pawn, step.viewTick));
}

/** On the host. They are put back by the pawn's own lead, since its footing is in the past. */
function othersNow(state: PawnState, step: PawnStep, seen: PlacedPawn[]): PlacedPawn[] {
  const own = state.settings.solid && state.presentOf(step.pawn);
  if (!own) return [];

  const lead = vec.subtract(own.position, step.motion.position);
  return blockingPawns(state, step, (pawn) => {
    const now = state.presentOf(pawn);
    return now && { ...now, position: vec.subtract(now.position, lead) };
  }).filter(({ pawn }) => pawn !== own.carrier).map((now) =>
    seen.find(({ pawn, position }) =>
      pawn === now.pawn && vec.distance(position, now.position) < UNMOVED
    ) ?? now
  );
}

/** The pawns that block this one: none that is over it, or that it carries. A rider passes all. */
function blockingPawns(
  { rows, settings: { solid, character } }: PawnState,
  step: PawnStep,
  poseOf: (pawn: PawnId) => PawnPose | undefined,
): PlacedPawn[] {
  const placed: PlacedPawn[] = [];
  if (!solid || step.riding !== null) return placed;

  const { pawn: self, info, motion: { position, mode } } = step;
  const waist = position.y + shapeOf(info, character, mode).rise;

  for (const [pawn, { shape }] of rows) {
    const other = pawn === self ? undefined : poseOf(pawn);
    if (!other || vec.distance(other.position, position) > RANGE) continue;
    if (!shape && !info.shape && other.position.y > waist) continue;

    // One that it carries is seen where it was a round trip ago, which may be anywhere about it.
    let below = other.carrier;
    for (let n = 0; below !== null && below !== self && n < TALLEST_STACK; n++) {
      below = poseOf(below)?.carrier ?? null;
    }
    if (below !== self) placed.push({ pawn, mode: other.mode, position: other.position });
  }
  return placed;
}
