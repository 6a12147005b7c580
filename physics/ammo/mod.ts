/**
 * The physics world, on ammo.js. Bullet moves the bodies, and finds their contacts with each other.
 * Their contacts with the level are found by the kit, in 64 bits.
 *
 * @module
 */

import {
  invalid,
  readOptions,
  RopekitError,
  rule,
  type Rules,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import { borrowBulletWorld, createBulletWorld } from "./bullet_world.ts";
import { Heap } from "./heap.ts";
import { type Ammo, type AmmoModule, loadAmmo, type WasmSource } from "./load.ts";
import { type AmmoPhysics, AmmoWorld } from "./world.ts";

export type { AmmoPhysics };

/** What {@link ammoPhysics} takes. */
export interface AmmoOptions {
  /** In m/s², up to 1000 on each axis. Default: 9.81 along -y, or that of the game's `world`. */
  gravity?: Vec3;
  /** The URL or the bytes of `ammo.wasm.wasm`. Default: the package's, or the one beside a bundle. */
  wasm?: WasmSource;
  /**
   * A game's own started ammo.js, in place of the shared one. Adding a body that bounces
   * takes over its contact-added callback.
   */
  ammo?: AmmoModule;
  /** A game's own world, made with `ammo`. The room steps it from then on, and never destroys it. */
  world?: Ammo.btDiscreteDynamicsWorld;
}

const optionRules: Rules<AmmoOptions> = {
  gravity: rule.optional(rule.vector({ unit: "m/s²", limit: 1000 })),
  wasm: (value, key) => {
    if (value === undefined || typeof value === "string" || value instanceof URL) return value;
    if (value instanceof ArrayBuffer || value instanceof Uint8Array) return value;
    throw invalid(key, "a URL, an ArrayBuffer or a Uint8Array", value);
  },
  ammo: rule.optional(rule.instance<AmmoModule>("a started ammo.js", ["btRigidBody", "_malloc"])),
  world: rule.optional(
    rule.instance<Ammo.btDiscreteDynamicsWorld>("a btDiscreteDynamicsWorld", [
      "stepSimulation",
      "addRigidBody",
    ]),
  ),
};

/**
 * Makes a physics world. ammo.js is loaded by the first call, and shared by later ones.
 *
 * ```ts
 * const physics = await ammoPhysics();
 * physics.addStatic({ shape: { kind: "box", size: { x: 60, y: 1, z: 60 } } });
 * physics.dispose();
 * ```
 */
export async function ammoPhysics(options?: AmmoOptions): Promise<AmmoPhysics> {
  const given = readOptions("ammoPhysics", optionRules, options);
  if (given.world && !(given.ammo && given.world instanceof given.ammo.btDiscreteDynamicsWorld)) {
    throw new RopekitError(
      "invalid-value",
      "ammoPhysics.world needs ammoPhysics.ammo, the instance that made it.",
    );
  }
  if (given.ammo && given.wasm !== undefined) {
    throw new RopekitError("invalid-value", "ammoPhysics takes ammo or wasm, not both.");
  }

  const ammo = given.ammo ?? await loadAmmo(given.wasm);
  const heap = Heap.of(ammo);
  const gravity = given.gravity ??
    (given.world
      ? heap.readVector(ammo.getPointer(given.world.getGravity()), vec.of())
      : vec.of(0, -9.81, 0));

  const world = given.world ? borrowBulletWorld(heap, given.world) : createBulletWorld(heap);
  world.raw.setGravity(heap.vector(gravity));
  return new AmmoWorld(heap, world, gravity);
}
