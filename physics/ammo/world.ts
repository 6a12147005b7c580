import {
  type BodyId,
  describe,
  quat,
  readOptions,
  rule,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import type { ConvexShape } from "../shape.ts";
import { staticShapeRule } from "../shape_rules.ts";
import type { Hit, Overlap, PhysicsWorld, QueryFilter, StaticId, StaticOptions } from "../world.ts";
import type { AmmoEngine } from "./engine.ts";
import type { Ammo, AmmoModule } from "./load.ts";
import {
  readFilter,
  readPoint,
  readShape,
  rotationOf,
  type ShapeFilter,
} from "./query/arguments.ts";
import { Convex } from "./query/convex.ts";

/** A physics world on ammo.js, with a way down to ammo.js itself. */
export interface AmmoPhysics extends PhysicsWorld {
  /** The ammo.js instance that it runs on. */
  readonly ammo: AmmoModule;
  /** Bullet's world. The room steps it. Queries do not see what a game adds to it directly. */
  readonly rawWorld: Ammo.btDiscreteDynamicsWorld;
  /** Bullet's body behind an id, valid until the body is removed. Do not destroy it. */
  rawBody(id: BodyId): Ammo.btRigidBody;
}

const POINT: ConvexShape = { kind: "sphere", radius: 0 };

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
export class AmmoWorld implements AmmoPhysics {
  readonly engine: AmmoEngine;
  readonly ammo: AmmoModule;
  readonly rawWorld: Ammo.btDiscreteDynamicsWorld;
  readonly gravity: Readonly<Vec3>;

  /** The shape of the last query, for the next to reuse. A query inside a filter makes its own. */
  #spare: Convex | null = null;

  constructor(
    engine: AmmoEngine,
    ammo: AmmoModule,
    rawWorld: Ammo.btDiscreteDynamicsWorld,
    gravity: Vec3,
  ) {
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

  raycast(from: Vec3, to: Vec3, filter?: QueryFilter): Hit | null {
    const travel = vec.subtract(readPoint(to, "raycast.to"), readPoint(from, "raycast.from"));
    const checked = readFilter(filter, "raycast.filter");

    const tip = this.#borrow().setShape(POINT).setPose(from, quat.IDENTITY);
    const hit = this.engine.scene.cast(tip, travel, checked, true);
    this.#spare = tip;

    if (hit) hit.point = vec.addScaled(from, travel, hit.fraction);
    return hit;
  }

  sweep(shape: ConvexShape, from: Vec3, to: Vec3, filter?: ShapeFilter): Hit | null {
    const travel = vec.subtract(readPoint(to, "sweep.to"), readPoint(from, "sweep.from"));
    const checked = readFilter(filter, "sweep.filter");

    const moving = this.#borrow().setShape(readShape(shape, "sweep.shape"));
    const hit = this.engine.scene.cast(
      moving.setPose(from, rotationOf(checked)),
      travel,
      checked,
      false,
    );
    this.#spare = moving;
    return hit;
  }

  overlaps(shape: ConvexShape, position: Vec3, filter?: ShapeFilter): Overlap[] {
    const checked = readFilter(filter, "overlaps.filter");

    const placed = this.#borrow().setShape(readShape(shape, "overlaps.shape"));
    placed.setPose(readPoint(position, "overlaps.position"), rotationOf(checked));
    const found = this.engine.scene.overlaps(placed, checked);
    this.#spare = placed;
    return found;
  }

  rawBody(id: BodyId): Ammo.btRigidBody {
    return this.engine.body(rule.id<BodyId>()(id, "rawBody.id")).raw;
  }

  dispose(): void {
    this.engine.dispose();
  }

  #borrow(): Convex {
    this.engine.assertLive();
    const convex = this.#spare ?? new Convex();
    this.#spare = null;
    return convex;
  }
}
