// Getting over the edge. A rope brings a pawn's waist to a ledge and no higher, so from there it
// scrambles up by itself. The host and the pawn's owner share this.

import type { PawnStep } from "../../../bridge/mod.ts";
import { vec, type Vec3 } from "../../../common/mod.ts";
import type { Leash } from "./leash.ts";
import { level, raised } from "./posture.ts";

/** In m/s. */
const SPEED = 3;
/** In m: how far above its waist a pawn gets hold of a ledge, and how far ahead it feels for one. */
const ARM = 1, FEELERS = [0.55, 0.9];
/** In m: how far its feet clear the edge. */
const CLEARANCE = 0.05;
/** The least `y` of the normal of ground that is worth getting onto. */
const FLAT = 0.7;

/** The ticks after which a scramble is given up. */
export const LONGEST_SCRAMBLE = 90;

/** Where a hanging pawn could stand, on the way that its rope runs. */
export function findLedge(step: PawnStep, leash: Leash): Vec3 | null {
  const feet = step.motion.position, waist = step.socket(leash.socket);

  // Under an overhang the bend is on the open side. There is no way up but there, and the other way.
  const toPivot = level(vec.subtract(leash.pivot, waist));
  const onward = level(vec.subtract(leash.onward, waist));
  const beyond = level(vec.subtract(leash.onward, leash.pivot));
  const isUnder = leash.isBent && vec.dot(toPivot, beyond) < 0;
  if (isUnder && vec.length(toPivot) > FEELERS[0]) return null;

  for (const way of isUnder ? [beyond] : [toPivot, onward]) {
    const heading = vec.normalize(way);
    for (const metres of FEELERS) {
      const ahead = vec.addScaled(waist, heading, metres), top = raised(ahead, ARM);
      const hit = step.world.raycast(top, { ...ahead, y: feet.y });
      const isGround = hit && hit.fraction > 0 && hit.normal.y > FLAT;
      if (isGround && hit.point.y < leash.pivot.y + CLEARANCE && hasRoom(step, hit.point)) {
        return hit.point;
      }
    }
  }
  return null;
}

/** One tick of it, in place of the bridge's move away from `from`. Returns whether it goes on. */
export function scramble(step: PawnStep, from: Vec3, ledge: Vec3): boolean {
  const stride = SPEED * step.seconds, across = level(vec.subtract(ledge, from));
  const rise = ledge.y + CLEARANCE - from.y;

  if (rise > 0.005) {
    const above = raised(from, Math.min(rise, stride));
    // Under an overhang, it leans out until there is a way up.
    const isBlocked = step.slide(from, above).y - from.y < Math.min(rise, stride) / 2;
    const target = isBlocked ? vec.addScaled(above, vec.normalize(across), -stride) : above;
    step.follow(target, vec.ZERO);
    return true;
  }

  const reached = step.follow(vec.add(from, vec.limit(across, stride)), vec.ZERO);
  return vec.length(across) > stride && vec.distance(reached, from) > stride / 4;
}

function hasRoom(step: PawnStep, ground: Vec3): boolean {
  const head = raised(ground, step.eye.y - step.motion.position.y);
  return step.world.raycast(raised(ground, CLEARANCE), head) === null;
}
