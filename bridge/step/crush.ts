// A body that moves into a pawn pushes it along. When the pawn has nowhere to go it is crushed: it
// is held between the body and what stopped it, until the body has left the place where it was caught.

import { type BodyId, type Pose, pose, vec, type Vec3 } from "../../common/mod.ts";
import { SKIN } from "../bridges/character/capsule.ts";
import { sweepShape } from "../bridges/default_bridge.ts";
import type { PawnInfo } from "../pawn.ts";
import type { PawnState } from "../state.ts";
import { grown, shapeOf, slideShape } from "./geometry.ts";
import { isMoving, obstaclesOf } from "./obstacles.ts";
import type { Step } from "./step.ts";

/** An overlap deeper than this, in metres, is a squeeze. The character looks for a way out at 0.03. */
const SQUEEZED = 0.02;
const MAX_PUSHES = 4;

/** All that is left of a crushed pawn, as far as the level goes. It lies just above the feet. */
const CORE = { kind: "sphere", radius: 0.05 } as const;

export interface Crush {
  readonly body: BodyId;
  /** Where the pawn was caught. It was clear of all else there. */
  readonly at: Vec3;
  /** The way that the body presses. */
  readonly direction: Vec3;
  /** Where the pawn would just touch the body, in the body's frame. */
  readonly local: Vec3;
}

/** Where a crushed pawn is with the body in this pose: on the body's face, until the level stops it. */
export function pressedPlace(
  { physics }: PawnState,
  { shape }: PawnInfo,
  { at, direction, local }: Crush,
  body: Pose,
): Vec3 {
  const pressed = vec.dot(vec.subtract(pose.toWorld(body, local), at), direction);
  const rise = shape ? 0 : CORE.radius + SKIN, from = vec.addScaled(at, vec.UP, rise);
  const to = vec.addScaled(from, direction, Math.max(0, pressed));
  const { position } = sweepShape(physics, CORE, from, to, { bodies: false });
  return vec.addScaled(position, vec.UP, -rise);
}

/** Moves a pawn out of the way of moving bodies, and says whether it is crushed instead. */
export function yieldToBodies(state: PawnState, step: Step): boolean {
  const isPressable = step.get(state.crush) !== null || !step.isClearOfBodies;
  return isPressable && giveWay(state, step);
}

function giveWay(state: PawnState, step: Step): boolean {
  const { info, viewTick, motion: { mode, footing } } = step;
  const whole = shapeOf(info, state.settings.character, step.controls.crouch ? "crouching" : mode);
  const shape = grown(whole.shape, -SKIN), world = obstaclesOf(state, step);
  const above = (place: Vec3, rise = whole.rise) => vec.addScaled(place, vec.UP, rise);
  const overlapsAt = (place: Vec3, statics = true) =>
    world.overlaps(shape, above(place), { statics });
  const presserAt = (place: Vec3) =>
    overlapsAt(place, false).find(({ body, depth }) =>
      depth > SQUEEZED && isMoving(state, body!, viewTick)
    );

  let { position } = step.motion;
  const crush = step.get(state.crush);
  if (crush) {
    const { body, at } = crush, seen = state.bodies.seam.poseAt(body, viewTick);
    const hasRoom = overlapsAt(position).every(({ depth }) => depth < SKIN);

    if (seen && !hasRoom && overlapsAt(at, false).some((overlap) => overlap.body === body)) {
      step.move({ position: pressedPlace(state, info, crush, seen), velocity: vec.ZERO });
      return true;
    }
    step.set(state.crush, null);
    if (!hasRoom) position = at;
  } else if (footing && isMoving(state, footing.body, viewTick)) {
    // What has carried it into something must press on it instead.
    const met = overlapsAt(position).find(({ body }) => body !== footing.body);
    if (met && met.depth > SQUEEZED) position = vec.addScaled(position, met.normal, met.depth);
  }

  let presser = presserAt(position);
  if (presser) {
    const body = presser.body!, { position: origin } = state.bodies.seam.poseAt(body, viewTick)!;
    step.pressedBy = { body, normal: presser.normal, arm: vec.subtract(presser.point, origin) };
  }
  for (let pushes = 0; presser && pushes < MAX_PUSHES; pushes++) {
    const push = vec.scale(presser.normal, presser.depth);
    position = above(slideShape(world, shape, above(position), push), -whole.rise);
    presser = presserAt(position);
  }

  if (position !== step.motion.position) step.shift({ position });
  if (!presser) return false;

  const { normal: direction, depth } = presser, body = presser.body!;
  const touching = vec.addScaled(position, direction, depth);
  const local = pose.toLocal(state.bodies.seam.poseAt(body, viewTick)!, touching);
  step.set(state.crush, { body, at: position, direction, local });
  step.move({ velocity: vec.ZERO, footing: null, carrier: null });
  return true;
}
