import { type BodyId, rule, type Vec3 } from "../../common/mod.ts";
import { Scene } from "../collision/scene.ts";
import { World } from "../engine/world.ts";
import type { PhysicsWorld } from "../world.ts";
import { AmmoBackend } from "./backend.ts";
import type { BulletWorld } from "./bullet_world.ts";
import type { Heap } from "./heap.ts";
import type { Ammo, AmmoModule } from "./load.ts";

/** A physics world on ammo.js, with a way down to ammo.js itself. */
export interface AmmoPhysics extends PhysicsWorld {
  /** The ammo.js instance that it runs on. */
  readonly ammo: AmmoModule;
  /** Bullet's world. The room steps it. Queries do not see what a game adds to it directly. */
  readonly rawWorld: Ammo.btDiscreteDynamicsWorld;
  /** Bullet's body behind an id, valid until the body is removed. Do not destroy it. */
  rawBody(id: BodyId): Ammo.btRigidBody;
}

export class AmmoWorld extends World implements AmmoPhysics {
  readonly ammo: AmmoModule;
  readonly rawWorld: Ammo.btDiscreteDynamicsWorld;

  readonly #heap: Heap;
  readonly #backend: AmmoBackend;

  constructor(heap: Heap, world: BulletWorld, gravity: Vec3) {
    const scene = new Scene(), backend = new AmmoBackend(heap, world, scene, gravity);
    super(backend, scene);
    this.#heap = heap;
    this.#backend = backend;
    this.ammo = heap.ammo;
    this.rawWorld = world.raw;
  }

  rawBody(id: BodyId): Ammo.btRigidBody {
    return this.#backend.body(this.engine.body(rule.id<BodyId>()(id, "rawBody.id")).id).raw;
  }

  /** The bytes of wasm memory in use. The tests for leaks read it. */
  memoryInUse(): number {
    return this.#heap.bytesInUse();
  }
}
