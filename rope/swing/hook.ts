// Where a grapple bites. The host and the pawn's owner share it.

import { type BodyId, pose, vec, type Vec3 } from "../../common/mod.ts";
import type { PawnStep } from "../../bridge/mod.ts";
import { field, type FieldsOf } from "../../net/mod.ts";
import type { SwingContext } from "./context.ts";

/** How far a hook stands off its surface, in metres, so that its line starts in the open. */
const STAND_OFF = 0.03;

/** How far a body may have moved since a player saw it, in metres, and still be hit where it was. */
const MOVED = 5;

/** What every peer knows of a hook that has bitten. */
export interface Hook {
  readonly preset: string;
  readonly body: BodyId | null;
  /** In the body's frame, or without one in the world. */
  readonly point: Vec3;
  /** In metres. */
  readonly range: number;
  /** In m/s. */
  readonly reelSpeed: number;
}

export function hookFields({ presets }: SwingContext): FieldsOf<Hook> {
  return {
    preset: field.choice([...presets.keys(), ""]),
    body: field.nullable(field.id<BodyId>()),
    point: field.vector({ step: 0.001 }),
    range: field.number({ step: 0.01, min: 0, max: 500 }),
    reelSpeed: field.number({ step: 0.01, min: 0, max: 100 }),
  };
}

/** Whether two rows tell of one shot. A moving body is hit a little apart on the two machines. */
export function isSameHook(a: Hook, b: Hook): boolean {
  return a.body === b.body && (a.body !== null || vec.distance(a.point, b.point) < 1);
}

/** What the first thing along a pawn's view gives a hook, with bodies as its player saw them. */
export function aim(
  { bodies }: SwingContext,
  step: PawnStep,
  range: number,
  bites: number,
): Pick<Hook, "body" | "point"> | "out-of-reach" | "invalid-anchor" {
  const { eye, viewTick } = step, end = vec.addScaled(eye, step.direction, range);
  const world = bodies.seam.seenAt(viewTick, vec.lerp(eye, end, 0.5), undefined, range / 2 + MOVED);

  const hit = world.raycast(eye, end);
  if (!hit) return "out-of-reach";
  const bitten = world.raycast(eye, end, { mask: bites });
  if (bitten?.body !== hit.body || bitten.static !== hit.static) return "invalid-anchor";

  const { body } = hit, point = vec.addScaled(hit.point, hit.normal, STAND_OFF);
  const frame = body === null ? pose.identity() : bodies.seam.poseAt(body, viewTick);
  return frame ? { body, point: pose.toLocal(frame, point) } : "invalid-anchor";
}

/** Where a hook was on a recent tick, unless its body is gone or in someone's hands. */
export function hookAt({ bodies }: SwingContext, hook: Hook, tick: number): Vec3 | undefined {
  if (hook.body === null) return vec.copy(hook.point);

  const frame = bodies.get(hook.body)?.suspended === false && bodies.seam.poseAt(hook.body, tick);
  return frame ? pose.toWorld(frame, hook.point) : undefined;
}
