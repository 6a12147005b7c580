import { RopekitError, rule } from "../common/mod.ts";
import { defineFeature, type Feature } from "../net/mod.ts";
import type { PhysicsWorld } from "./world.ts";

/** The feature that stands for the room's `physics` option. */
export type PhysicsFeature = Feature<"physics", PhysicsWorld>;

/** Worlds that a room is using. Two rooms in one world would each add their own copy of every body. */
const inUse = new WeakSet<PhysicsWorld>();

/** Makes a world available to other features. Without one, it is a need that cannot be met. */
export function physicsFeature(given?: unknown): PhysicsFeature {
  const check = rule.instance<PhysicsWorld>(
    "a physics world, from ammoPhysics() or rapierPhysics()",
    [
      "addStatic",
      "sweep",
    ],
  );
  const world = rule.optional(check)(given, "physics");

  return defineFeature({
    name: "physics",
    version: 1,
    settings: { gravity: world?.gravity },
    setup(net) {
      if (!world) {
        throw new RopekitError(
          "invalid-value",
          "These features need the option physics: await ammoPhysics().",
        );
      }
      if (inUse.has(world)) {
        throw new RopekitError(
          "wrong-state",
          "physics is in use by another room. Close that room, or make a second world.",
        );
      }
      inUse.add(world);
      net.hook("close", () => inUse.delete(world));
      return world;
    },
  });
}
