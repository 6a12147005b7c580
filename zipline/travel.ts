// One tick along a line. The host and the rider's own machine share it.

import { vec, type Vec3 } from "../common/mod.ts";
import type { PawnStep } from "../bridge/mod.ts";
import { ARRIVED } from "../rope/mod.ts";
import type { ZiplineDirection, ZiplinePreset } from "./api.ts";
import type { Line } from "./line.ts";

/** How far from the hang line a slanting wall may lead a rider, in metres, before it is held back. */
const MAX_STRAY = 1;

/** A rider's position, as a place on the line and an offset across it from the hang line. */
export interface Whereabouts {
  readonly place: number;
  readonly offset: Vec3;
}

export function locate(line: Line, position: Vec3): Whereabouts {
  const place = line.nearest(position);
  return { place, offset: vec.subtract(position, line.hangAt(place)) };
}

/** A rider's velocity through the world: along the line, and with it. */
export function velocityAt(line: Line, place: number, direction: ZiplineDirection): Vec3 {
  return vec.addScaled(line.driftAt(place), line.tangentAt(place), direction * line.preset.speed);
}

/** Asks the bridge to take a rider to `goal`, a little nearer the hang line. Returns where it got to. */
export function travel(
  step: PawnStep,
  line: Line,
  direction: ZiplineDirection,
  from: Whereabouts,
  goal: number,
): Whereabouts {
  const start = step.motion.position;
  const offset = eased(from.offset, line.preset, step.seconds);
  const target = vec.add(line.hangAt(goal), offset);
  const velocity = goal === from.place ? line.driftAt(goal) : velocityAt(line, goal, direction);

  const reached = step.follow(target, velocity);
  if (step.info.bridge === null || vec.distance(reached, target) <= ARRIVED) {
    return { place: goal, offset };
  }

  const isHeldUp = reached.y > target.y + ARRIVED && goal !== from.place;
  if (isHeldUp) {
    const level = skid(line, direction, start, target, line.preset.speed * step.seconds, goal);
    step.follow({ ...level, y: reached.y }, velocity);
  }

  const now = locate(line, step.motion.position);
  const isLedAstray = vec.length(now.offset) > Math.max(MAX_STRAY, vec.length(from.offset));
  if (isHeldUp || !isLedAstray) return now;
  return locate(line, step.follow(start, velocity));
}

/** Whether a rider gained too little this tick to count as moving. */
export function isStalled(gained: number, asked: number, lineLength: number): boolean {
  // The second bound keeps a slow ride on a very long line from counting as stuck.
  return gained < Math.min(lineLength / 10_000, asked / 2);
}

function eased(offset: Vec3, { easeRate, easeSpeed }: ZiplinePreset, seconds: number): Vec3 {
  const closing = vec.limit(vec.scale(offset, easeRate), easeSpeed);
  return vec.addScaled(offset, closing, -seconds);
}

/**
 * Where a rider goes while a floor keeps it above the hang line: level, the way that the line runs.
 * Easing is kept only sideways, since under a steep cable it would drag the rider back as fast as
 * the ride takes it forward.
 */
function skid(
  line: Line,
  direction: ZiplineDirection,
  start: Vec3,
  target: Vec3,
  stride: number,
  goal: number,
): Vec3 {
  const forward = vec.scale(line.tangentAt(goal), direction);
  const heading = vec.normalize({ ...forward, y: 0 }), run = vec.dot(heading, forward);
  if (run === 0) return target;

  const toGoal = vec.dot(vec.subtract(line.hangAt(goal), start), forward) / run;
  const toAnchor = vec.dot(vec.subtract(direction > 0 ? line.to : line.from, start), heading);
  const ahead = Math.max(0, Math.min(stride, toGoal, toAnchor));
  return vec.addScaled(target, heading, ahead - vec.dot(vec.subtract(target, start), heading));
}
