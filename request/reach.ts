import { type BodyId, clamp, vec, type Vec3 } from "../common/mod.ts";
import type { PawnStep } from "../bridge/mod.ts";
import type { ReachReason } from "./api.ts";

/** A hit this near the point, in metres, is the surface that the target lies on, not something between. */
const SURFACE = 0.1;

/** Why a pawn cannot get at a point. `slack` is the host's tolerance, in metres. */
export function checkReach(
  step: PawnStep,
  point: Vec3,
  reach: number,
  slack: number,
  through: readonly BodyId[],
): ReachReason | undefined {
  const { eye, motion: { position } } = step;
  const nearest = { ...position, y: clamp(point.y, position.y, eye.y) };
  if (!(vec.distance(nearest, point) <= reach + slack)) return "out-of-reach";

  // The host's copy of a target may lie a little deeper behind an edge than the player saw it.
  const hit = step.world.raycast(eye, point, { bodies: (body) => !through.includes(body) });
  if (hit && vec.distance(hit.point, point) > SURFACE + slack / 2) return "no-line-of-sight";
}
