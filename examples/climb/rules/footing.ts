// Where a latecomer can be put down.

import type { PawnView, PhysicsWorld, Vec3 } from "ropekit";

/** In m from the climber, best first. */
const DISTANCES = [1.3, 0.9, 1.8];

/** In eighths of a turn from straight ahead: beside first, which leaves the climber's view clear. */
const BEARINGS = [2, 6, 3, 5, 4, 1, 7, 0];

/** In m: the most that the place may be above or below the climber. */
const RISE = 0.6;

/** A little more than a climber above the ankles, and how high its middle is. */
const BODY = { shape: { kind: "box", size: { x: 0.7, y: 1.5, z: 0.7 } }, middle: 1.1 } as const;

/** In m between two climbers who do not touch. */
const CLEARANCE = 0.85;

/** Level ground near a climber, with no wall between, and clear of rock and of `others`. */
export function footingBeside(
  terrain: PhysicsWorld,
  { position: from, yaw }: Pick<PawnView, "position" | "yaw">,
  others: readonly Vec3[],
): Vec3 | undefined {
  const raised = (point: Vec3, by: number) => ({ ...point, y: point.y + by });

  function groundAt(x: number, z: number): Vec3 | undefined {
    const level = { x, y: from.y, z };
    const hit = terrain.raycast(raised(level, RISE), raised(level, -RISE), { bodies: false });
    return hit && hit.normal.y > 0.8 ? hit.point : undefined;
  }

  function isSafe(place: Vec3): boolean {
    const middle = raised(place, BODY.middle), half = BODY.shape.size.x / 2;
    return [-half, half].every((side) =>
      groundAt(place.x + side, place.z) && groundAt(place.x, place.z + side)
    ) &&
      others.every(({ x, z }) => Math.hypot(x - place.x, z - place.z) > CLEARANCE) &&
      terrain.raycast(raised(from, BODY.middle), middle) === null &&
      terrain.overlaps(BODY.shape, middle).length === 0;
  }

  for (const distance of DISTANCES) {
    for (const bearing of BEARINGS) {
      const angle = yaw + bearing * Math.PI / 4;
      const place = groundAt(
        from.x - distance * Math.sin(angle),
        from.z - distance * Math.cos(angle),
      );
      if (place && isSafe(place)) return raised(place, 0.05);
    }
  }
}
