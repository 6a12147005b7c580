import type { Material } from "./member.ts";

/** Slower impacts, in m/s, do not bounce, or a bouncy body would never come to rest. */
const BOUNCE_SPEED = 1;

/**
 * The restitution to give a contact across `gap` metres that closes at `speed`. It is that of the
 * bouncier of the two. Bullet multiplies them, so no ball would bounce on a plain floor.
 */
export function bounceOf(
  a: Material,
  b: Material,
  speed: number,
  gap: number,
  seconds: number,
): number {
  // The solver takes the speed that would close a gap off the rebound, so that is added here.
  const closing = Math.max(0, gap) / seconds, restitution = Math.max(a.restitution, b.restitution);
  const bounces = restitution > 0 && speed > Math.max(BOUNCE_SPEED, closing);
  return bounces ? restitution + closing / speed : 0;
}
