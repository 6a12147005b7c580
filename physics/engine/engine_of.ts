import { rule } from "../../common/mod.ts";
import type { PhysicsWorld } from "../world.ts";
import type { WorldEngine } from "./engine.ts";

/**
 * A world's engine, with the calls that its public type leaves out. Only `bodies/` makes them.
 * Anyone else who did would put the engine out of step with the table of bodies.
 */
export function engineOf({ engine }: PhysicsWorld): WorldEngine {
  const what = "the engine of a world from ammoPhysics(), rapierPhysics() or physicsWorld()";
  return rule.instance<WorldEngine>(what, ["addBody", "step"])(engine, "physics.engine");
}
