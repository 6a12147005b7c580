import { type BodyId, rule } from "../../common/mod.ts";
import { Scene } from "../collision/scene.ts";
import { World } from "../engine/world.ts";
import type { PhysicsWorld } from "../world.ts";
import { RapierBackend } from "./backend.ts";
import type { Rapier, RapierModule } from "./load.ts";
import type { GameHooks } from "./pairs.ts";
import type { Stepper } from "./stepper.ts";

/** A physics world on Rapier, with a way down to Rapier itself. */
export interface RapierPhysics extends PhysicsWorld {
  /** The Rapier module that it runs on. */
  readonly rapier: RapierModule;
  /** Rapier's world. The room steps it. Queries do not see what a game adds to it directly. */
  readonly rawWorld: Rapier.World;
  /** Rapier's body behind an id, valid until the body is removed. Do not remove it. */
  rawBody(id: BodyId): Rapier.RigidBody;
}

export class RapierWorld extends World implements RapierPhysics {
  readonly rapier: RapierModule;

  readonly #backend: RapierBackend;

  constructor(stepper: Stepper, hooks: GameHooks) {
    const scene = new Scene(), backend = new RapierBackend(stepper, scene, hooks);
    super(backend, scene);
    this.#backend = backend;
    this.rapier = stepper.rapier;
    if (stepper.isBorrowed) backend.share();
  }

  get rawWorld(): Rapier.World {
    this.engine.assertLive();
    return this.#backend.share();
  }

  rawBody(id: BodyId): Rapier.RigidBody {
    return this.#backend.body(this.engine.body(rule.id<BodyId>()(id, "rawBody.id")).id).raw;
  }
}
