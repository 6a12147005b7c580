import type { PhysicsWorld } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";
import { ABYSS, at, MESAS, rimOf } from "./ground.ts";
import { BOARD, SIGNS } from "./signs.ts";
import { BALLOON, BLOCKS, PILLAR } from "./structures.ts";
import { TREE_SHAPE, TREES } from "./trees.ts";

/** Builds the level's colliders. Each peer needs a world of its own, and disposes of it. */
export async function loadWorld(): Promise<PhysicsWorld> {
  const physics = await ammoPhysics();

  for (const mesa of Object.values(MESAS)) {
    const points = rimOf(mesa).flatMap(([x, z]) => [at(x, mesa.top, z), at(x, ABYSS - 4, z)]);
    physics.addStatic({ shape: { kind: "hull", points } });
  }
  for (const { centre, size } of BLOCKS) {
    physics.addStatic({ shape: { kind: "box", size }, position: centre });
  }
  for (const { foot, yaw } of SIGNS) {
    physics.addStatic({
      shape: { kind: "box", size: BOARD.size },
      position: { ...foot, y: foot.y + BOARD.height },
      rotation: { x: 0, y: Math.sin(yaw / 2), z: 0, w: Math.cos(yaw / 2) },
    });
  }
  const { centre, ...cylinder } = PILLAR;
  physics.addStatic({ shape: { kind: "cylinder", ...cylinder }, position: centre });
  for (const position of TREES) physics.addStatic({ shape: TREE_SHAPE, position });
  physics.addStatic({
    shape: { kind: "sphere", radius: BALLOON.radius },
    position: BALLOON.centre,
  });

  return physics;
}
