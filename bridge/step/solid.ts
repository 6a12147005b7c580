// Pawns that block and carry each other. A step meets the others where its player saw them, so the
// host and the owner agree, and neither pawn's step changes the other.

import { type PawnId, pose, vec, type Vec3 } from "../../common/mod.ts";
import type { Hit, Queries } from "../../physics/mod.ts";
import { SKIN } from "../bridges/character/capsule.ts";
import { pawnsAmong, type PlacedPawn } from "../queries.ts";
import type { PawnStep } from "../seam.ts";
import type { PawnState } from "../state.ts";
import { FOOTING_REACH, type Mount, velocityOver, WALKABLE } from "./footing.ts";
import { grown, shapeOf, slideShape } from "./geometry.ts";
import { sectionOf } from "./locks.ts";
import { obstaclesOf } from "./obstacles.ts";

/** In m: pawns further off than this cannot be met within a step. */
const RANGE = 5;

/** In m: an overlap that the rounding of poses explains. Yielding to it would let one pawn push another. */
const TOUCHING = 0.01;

/** In m: how far apart two pawns see each other when they share a place, so that they part. */
const PARTING = 0.01;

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
  const world = obstaclesOf(state, step), placed = othersNear(state, step);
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
      ...others.overlaps(shape, at).filter(({ depth }) => depth > TOUCHING)
        .map((overlap) => ({ ...overlap, body: null })),
    ],
  };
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
  const { position, velocity, mode, footing, carrier: before } = step.motion, { viewTick } = step;
  const placed = footing || mode === "falling" || mode === "floating"
    ? []
    : othersNear(state, step);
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

/** The pawns that block this one: none that is over it, or that it carries. A rider passes all. */
function othersNear(state: PawnState, step: PawnStep): PlacedPawn[] {
  const { rows, poses, settings: { solid, character } } = state, placed: PlacedPawn[] = [];
  if (!solid || step.riding !== null) return placed;

  const { pawn: self, viewTick, motion: { position, mode } } = step;
  const waist = position.y + shapeOf(step.info, character, mode).rise;

  for (const pawn of rows.ids()) {
    const seen = pawn === self ? undefined : poses.at(pawn, viewTick);
    if (!seen || vec.distance(seen.position, position) > RANGE) continue;
    if (!rows.get(pawn)!.shape && !step.info.shape && seen.position.y > waist) continue;

    // One that it carries is seen where it was a round trip ago, which may be anywhere about it.
    let below = seen.carrier;
    for (let n = 0; below !== null && below !== self && n < TALLEST_STACK; n++) {
      below = poses.at(below, viewTick)?.carrier ?? null;
    }
    if (below === self) continue;

    const x = seen.position.x + (pawn > self ? PARTING : -PARTING) / 2;
    placed.push({ pawn, mode: seen.mode, position: { ...seen.position, x } });
  }
  return placed;
}
