// One tick of motion over the ground.

import { vec, type Vec3 } from "../../../common/mod.ts";
import type { Hit } from "../../../physics/mod.ts";
import { type Capsule, safeFraction, SKIN } from "./capsule.ts";
import { findGround, type Ground } from "./ground.ts";
import { clip, level, upright } from "./planes.ts";
import { MAX_SWEEPS, MIN_TRAVEL, slide } from "./slide.ts";

/** A step this much over the setting, in metres, still counts. */
const STEP_ALLOWANCE = 0.01;

/** How a tick's motion ended. */
export interface Move {
  position: Vec3;
  velocity: Vec3;
  ground: Ground | null;
  /** What stood in its way. */
  obstacles: Hit[];
}

/** Follows slopes and steps at a level `velocity`. All that is too steep is an upright wall. */
export function walk(capsule: Capsule, start: Ground, velocity: Vec3, seconds: number): Move {
  const move = advance(capsule, start, velocity, seconds);

  // Settling off a steep surface can lose more than the move gained. Going back and forth like that
  // would be a tremble, so it stays where it was.
  const lostGround = move.ground !== null &&
    vec.dot(vec.subtract(move.position, start.position), velocity) < 0;
  return lostGround
    ? { ...move, position: start.position, velocity: vec.ZERO, ground: start }
    : move;
}

function advance(capsule: Capsule, start: Ground, velocity: Vec3, seconds: number): Move {
  const { stepHeight } = capsule.settings;
  const travel = vec.scale(velocity, seconds);
  const obstacles: Hit[] = [];
  const walls: Vec3[] = [];

  // Half way up a step, the next is measured from the feet, or a ladder could be walked up.
  const isPlanted = capsule.canStandOn(start.hit.normal);
  const highestTop = (isPlanted ? start.top : start.position.y) + stepHeight + STEP_ALLOWANCE;

  let slope = isPlanted ? start.hit.normal : vec.UP;
  let position = start.position, unused = 1;

  for (let sweeps = 0; sweeps < MAX_SWEEPS; sweeps++) {
    const remaining = clip(vec.scale(travel, unused), walls);
    if (vec.length(remaining) < MIN_TRAVEL) break;

    const rise = Math.max(0, -vec.dot(remaining, slope) / slope.y);
    const path = vec.of(remaining.x, rise, remaining.z);
    const hit = capsule.sweep(position, path);
    const fraction = hit ? safeFraction(hit, path) : 1;
    position = vec.addScaled(position, path, fraction);
    unused *= 1 - fraction;
    if (!hit) break;

    if (capsule.canStandOn(hit.normal)) {
      slope = hit.normal;
      continue;
    }

    const stepped = stepUp(capsule, position, vec.scale(remaining, 1 - fraction), hit, highestTop);
    if (stepped) {
      const { ground, hits } = stepped;
      walls.push(...hits.map((wall) => upright(wall.normal)));
      return {
        position: ground.position,
        velocity: clip(velocity, walls),
        ground,
        obstacles: [...obstacles, ...hits],
      };
    }

    obstacles.push(hit);
    walls.push(wallOf(hit.normal, rise > 0 ? slope : vec.UP));
  }

  // Far enough for a step down, after the steepest slope has fallen away for this whole move.
  const climbed = Math.max(0, position.y - start.position.y);
  const reach = climbed + stepHeight + STEP_ALLOWANCE +
    vec.length(travel) * steepestGradient(capsule);
  const heading = clip(velocity, walls);
  const ground = findGround(capsule, position, { reach, heading, highestTop });
  return { position: ground?.position ?? position, velocity: heading, ground, obstacles };
}

/** Tries the rest of the move from higher up, and keeps it if that ends on a low enough top. */
function stepUp(
  capsule: Capsule,
  feet: Vec3,
  remaining: Vec3,
  riser: Hit,
  highestTop: number,
): { ground: Ground; hits: Hit[] } | null {
  if (riser.point.y > highestTop || riser.normal.y < -0.1 || highestTop <= feet.y) return null;

  const raised =
    slide(capsule, feet, vec.of(0, highestTop - feet.y, 0), (hit) => hit.normal.y < -0.1).position;
  const across = slide(capsule, raised, remaining);
  const gained = (at: Vec3) => -vec.dot(vec.subtract(at, feet), upright(riser.normal));
  if (gained(across.position) < MIN_TRAVEL) return null;

  const reach = across.position.y - feet.y + capsule.settings.stepHeight;
  const ground = findGround(capsule, across.position, { reach, heading: remaining, highestTop });
  if (!ground || ground.top > highestTop) return null;

  // Creeping into the skin's gap at the foot of a wall is no step.
  const isStep = ground.position.y - feet.y > SKIN / 2 || gained(ground.position) > 2 * SKIN;
  return isStep
    ? { ground, hits: across.hits.filter((hit) => !capsule.canStandOn(hit.normal)) }
    : null;
}

/** The upright wall that keeps a walker on `slope` off a surface. An overhang closes in uphill. */
function wallOf(normal: Vec3, slope: Vec3): Vec3 {
  return vec.normalize(
    level(normal.y < 0 ? vec.addScaled(normal, slope, -normal.y / slope.y) : normal),
  );
}

function steepestGradient({ minGroundNormal }: Capsule): number {
  return Math.sqrt(1 - minGroundNormal * minGroundNormal) / minGroundNormal;
}
