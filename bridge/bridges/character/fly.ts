// One tick of motion through the air.

import { vec, type Vec3 } from "../../../common/mod.ts";
import type { Hit } from "../../../physics/mod.ts";
import type { Capsule } from "./capsule.ts";
import { findGround } from "./ground.ts";
import { clip, level, upright } from "./planes.ts";
import { normalsOf, slide } from "./slide.ts";
import { type Move, walk } from "./walk.ts";

/** Ground this near under a falling character, in metres, has been landed on. */
const LANDING_REACH = 0.005;

/** `steering` is the change of velocity that the player asks for. `gravity` pulls down, in m/s². */
export function fly(
  capsule: Capsule,
  feet: Vec3,
  velocity: Vec3,
  steering: Vec3,
  seconds: number,
  gravity: number,
): Move {
  const move = coast(capsule, feet, vec.add(velocity, steering), seconds, gravity);
  if (move.ground) return move;

  // A slope too steep to walk must not be climbed, or clung to, by pressing into it from the air.
  // So the move is made again, without the steering and any speed that would ride up the slope.
  const banks = normalsOf(move.obstacles).filter((normal) =>
    normal.y > 0.01 && !capsule.canStandOn(normal)
  );
  if (banks.length === 0) return move;

  const walls = banks.map(upright);
  const ridesUp = move.velocity.y > Math.max(velocity.y - gravity * seconds, 0);
  const kept = ridesUp ? clip(velocity, walls) : velocity;
  const again = coast(capsule, feet, vec.add(kept, clip(steering, walls)), seconds, gravity);
  return { ...again, obstacles: move.obstacles };
}

function coast(capsule: Capsule, feet: Vec3, before: Vec3, seconds: number, gravity: number): Move {
  const fall = Math.max(before.y - gravity * seconds, -capsule.settings.maxFallSpeed);
  const velocity = vec.of(before.x, fall, before.z);
  const isFalling = fall <= 0;

  // The mean of the two velocities gives the same arc at any tick rate.
  const travel = vec.scale(vec.add(before, velocity), seconds / 2);
  const lands = (hit: Hit) => isFalling && capsule.canStandOn(hit.normal);
  const { position, hits, stop } = slide(capsule, feet, travel, lands);

  const heading = level(velocity);
  const ground = stop
    ? { position, hit: stop.hit, top: stop.hit.point.y }
    : isFalling
    ? findGround(capsule, position, { reach: LANDING_REACH, heading, highestTop: null })
    : null;
  if (!ground) {
    return { position, velocity: clip(velocity, normalsOf(hits)), ground, obstacles: hits };
  }

  // Landing ends the fall, without turning it into a slide downhill, and the run carries on.
  const run = walk(capsule, ground, heading, seconds * (stop?.unused ?? 0));
  return { ...run, obstacles: [...hits, ...run.obstacles] };
}
