import type { PhysicsWorld } from "ropekit";
import { rapierPhysics } from "ropekit/rapier";
import * as plan from "./plan.ts";

/** In m: higher than anything can be thrown. */
const BOUNDARY_HEIGHT = 12;

/** Builds the level's colliders. Each peer needs a world of its own, and disposes of it. */
export async function loadWorld(): Promise<PhysicsWorld> {
  const physics = await rapierPhysics();
  const { block } = plan, { west, east, north, south } = plan.GARDEN;
  const high: plan.Span = [0, BOUNDARY_HEIGHT];

  const blocks = [
    block([west - 1, east + 1], [-1, 0], [north - 1, south + 1]),
    ...[west - 1, east].map((x) => block([x, x + 1], high, [north, south])),
    ...[north - 1, south].map((z) => block([west, east], high, [z, z + 1])),
    // The windows are glazed.
    ...plan.WALLS.flatMap((wall) =>
      plan.piecesOf(wall, wall.openings.filter(({ kind }) => kind === "door"))
    ),
    ...plan.TREES.map(({ x, z }) => block([x - 0.2, x + 0.2], [0, 3], [z - 0.2, z + 0.2])),
    ...[plan.FLOORS, plan.BEDROOMS, plan.RAILINGS, plan.STAIRS, plan.VAN_PANELS].flat(),
    ...[plan.COUNTER, plan.HEARTH, plan.VAN_FLOOR, plan.CAB],
  ];
  for (const { centre, size } of blocks) {
    physics.addStatic({ shape: { kind: "box", size }, position: centre });
  }
  physics.addStatic({ shape: { kind: "hull", points: plan.RAMP } });

  return physics;
}
