/**
 * The physics world, on Rapier. Rapier moves the bodies. Rays, sweeps and overlaps are answered in
 * TypeScript from the same shapes, so that every peer gets the same answer, whatever its engine.
 *
 * @module
 */

import {
  Log,
  type Logger,
  readOptions,
  RopekitError,
  rule,
  type Rules,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import { isStarted, loadRapier, type Rapier, type RapierModule } from "./load.ts";
import { Stepper } from "./stepper.ts";
import { type RapierPhysics, RapierWorld } from "./world.ts";

export type { RapierPhysics };

/** What {@link rapierPhysics} takes. */
export interface RapierOptions {
  /** In m/s², up to 1000 on each axis. Default: 9.81 along -y, or that of the game's `world`. */
  gravity?: Vec3;
  /** A game's own started Rapier, 0.21 or later, in place of `@dimforge/rapier3d-compat`. */
  rapier?: RapierModule;
  /** A game's own world, made with `rapier`. The room steps it from then on, and never frees it. */
  world?: Rapier.World;
  /** Gets the events of the game's own colliders. A tick may be several steps, so drain it yourself. */
  eventQueue?: Rapier.EventQueue;
  /** Asked about each pair that has one of the game's own colliders in it, and a hook set. */
  hooks?: Rapier.PhysicsHooks;
  /** Where an error that a hook throws goes. Default `console`. */
  logger?: Logger;
}

const optionRules: Rules<RapierOptions> = {
  gravity: rule.optional(rule.vector({ unit: "m/s²", limit: 1000 })),
  rapier: rule.optional(rule.instance<RapierModule>("Rapier's module", ["World", "version"])),
  world: rule.optional(rule.instance<Rapier.World>("a Rapier World", ["step", "createRigidBody"])),
  eventQueue: rule.optional(
    rule.instance<Rapier.EventQueue>("a Rapier EventQueue", ["drainCollisionEvents"]),
  ),
  hooks: rule.optional(
    rule.instance<Rapier.PhysicsHooks>("an object with both of Rapier's hooks", [
      "filterContactPair",
      "filterIntersectionPair",
    ]),
  ),
  logger: rule.optional(rule.instance<Logger>("a logger", ["warn", "error"])),
};

/**
 * Makes a physics world. Rapier is loaded by the first call, and shared by later ones.
 *
 * ```ts
 * const physics = await rapierPhysics();
 * physics.addStatic({ shape: { kind: "box", size: { x: 60, y: 1, z: 60 } } });
 * physics.dispose();
 * ```
 */
export async function rapierPhysics(options?: RapierOptions): Promise<RapierPhysics> {
  const given = readOptions("rapierPhysics", optionRules, options);
  if (given.rapier) checkModule(given.rapier);
  const rapier = given.rapier ?? await loadRapier();

  for (const [key, kind] of [["world", rapier.World], ["eventQueue", rapier.EventQueue]] as const) {
    if (given[key] === undefined || given[key] instanceof kind) continue;
    throw fault(`rapierPhysics.${key} needs rapierPhysics.rapier, the module that made it.`);
  }
  if (given.world && !given.world.bodies) throw fault("rapierPhysics.world has been freed.");

  const gravity = given.gravity ??
    optionRules.gravity(given.world?.gravity, "rapierPhysics.world.gravity") ?? vec.of(0, -9.81, 0);
  return new RapierWorld(new Stepper(rapier, gravity, given), {
    hooks: given.hooks,
    log: new Log(given.logger),
  });
}

function checkModule(rapier: RapierModule): void {
  if (!isStarted(rapier)) throw fault("rapierPhysics.rapier has not started. Await its init().");
  if (rapier.TriMeshFlags?.FIX_INTERNAL_EDGES_TWO_SIDED === undefined) {
    throw fault(`rapierPhysics.rapier must be 3D Rapier 0.21 or later; got ${rapier.version()}.`);
  }
}

function fault(message: string): RopekitError {
  return new RopekitError("invalid-value", message);
}
