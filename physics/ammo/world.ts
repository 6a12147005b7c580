import { type BodyId, describe, readOptions, rule, vec, type Vec3 } from "../../common/mod.ts";
import { staticShapeRule } from "../shapes/rules.ts";
import type { PhysicsWorld, StaticId, StaticOptions } from "../world.ts";
import type { AmmoEngine } from "./engine.ts";
import type { Ammo, AmmoModule } from "./load.ts";
import { SceneQueries } from "../collision/queries.ts";

/** A physics world on ammo.js, with a way down to ammo.js itself. */
export interface AmmoPhysics extends PhysicsWorld {
  /** The ammo.js instance that it runs on. */
  readonly ammo: AmmoModule;
  /** Bullet's world. The room steps it. Queries do not see what a game adds to it directly. */
  readonly rawWorld: Ammo.btDiscreteDynamicsWorld;
  /** Bullet's body behind an id, valid until the body is removed. Do not destroy it. */
  rawBody(id: BodyId): Ammo.btRigidBody;
}

const staticRules = {
  shape: staticShapeRule,
  position: rule.vector({ unit: "m", default: vec.ZERO }),
  rotation: rule.rotation(),
  friction: rule.number({ min: 0, max: 10, default: 0.8 }),
  restitution: rule.number({ min: 0, max: 1, default: 0 }),
  layer: rule.number({ min: 0, max: 0x7fff, integer: true, default: 1 }),
  name: rule.optional(rule.text({ max: 1024 })),
};

/** The side of a world that a game calls. It checks each argument before the engine sees it. */
export class AmmoWorld extends SceneQueries implements AmmoPhysics {
  readonly engine: AmmoEngine;
  readonly ammo: AmmoModule;
  readonly rawWorld: Ammo.btDiscreteDynamicsWorld;
  readonly gravity: Readonly<Vec3>;

  constructor(
    engine: AmmoEngine,
    ammo: AmmoModule,
    rawWorld: Ammo.btDiscreteDynamicsWorld,
    gravity: Vec3,
  ) {
    super(engine.scene, () => engine.assertLive());
    this.engine = engine;
    this.ammo = ammo;
    this.rawWorld = rawWorld;
    this.gravity = Object.freeze(gravity);
  }

  addStatic(options: StaticOptions): StaticId {
    const name = typeof options?.name === "string" ? describe(options.name) : null;
    const checked = readOptions(name ? `addStatic(${name})` : "addStatic", staticRules, options);
    return this.engine.addStatic(checked, name ?? "more level geometry");
  }

  removeStatic(id: StaticId): void {
    this.engine.removeStatic(rule.id<StaticId>()(id, "removeStatic.id"));
  }

  rawBody(id: BodyId): Ammo.btRigidBody {
    return this.engine.body(rule.id<BodyId>()(id, "rawBody.id")).raw;
  }

  dispose(): void {
    this.engine.dispose();
  }
}
