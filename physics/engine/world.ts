import { describe, readOptions, rule, vec, type Vec3 } from "../../common/mod.ts";
import type { Backend } from "../backend.ts";
import { SceneQueries } from "../collision/queries.ts";
import { Scene } from "../collision/scene.ts";
import { staticShapeRule } from "../shapes/rules.ts";
import type { PhysicsWorld, StaticId, StaticOptions } from "../world.ts";
import { WorldEngine } from "./engine.ts";

const staticRules = {
  shape: staticShapeRule,
  position: /* @__PURE__ */ rule.vector({ unit: "m", default: vec.ZERO }),
  rotation: /* @__PURE__ */ rule.rotation(),
  friction: /* @__PURE__ */ rule.number({ min: 0, max: 10, default: 0.8 }),
  restitution: /* @__PURE__ */ rule.number({ min: 0, max: 1, default: 0 }),
  layer: /* @__PURE__ */ rule.number({ min: 0, max: 0x7fff, integer: true, default: 1 }),
  name: /* @__PURE__ */ rule.optional(/* @__PURE__ */ rule.text({ max: 1024 })),
};

/** Makes a physics world on an engine of the game's own choice. The world owns it from then on. */
export function physicsWorld(backend: Backend): PhysicsWorld {
  const calls = [
    "addStatic",
    "removeStatic",
    "addBody",
    "setColliding",
    "step",
    "contacts",
    "dispose",
  ] as const;
  rule.instance<Backend>(`a back end, with ${calls.join(", ")}`, calls)(
    backend,
    "physicsWorld(backend)",
  );
  rule.vector({ unit: "m/s²", limit: 1000 })(backend.gravity, "physicsWorld(backend).gravity");
  return new World(backend, new Scene());
}

/** The side of a world that a game calls. It checks each argument before the engine sees it. */
export class World extends SceneQueries implements PhysicsWorld {
  readonly engine: WorldEngine;
  readonly gravity: Readonly<Vec3>;

  /** `scene` starts empty. A back end may read the level from it. */
  constructor(backend: Backend, scene: Scene) {
    const engine = new WorldEngine(backend, scene);
    super(scene, () => engine.assertLive());
    this.engine = engine;
    this.gravity = Object.freeze(vec.copy(backend.gravity));
  }

  addStatic(options: StaticOptions): StaticId {
    const where = typeof options?.name === "string"
      ? `addStatic(${describe(options.name)})`
      : "addStatic";
    return this.engine.addStatic(readOptions(where, staticRules, options));
  }

  removeStatic(id: StaticId): void {
    this.engine.removeStatic(rule.id<StaticId>()(id, "removeStatic.id"));
  }

  dispose(): void {
    this.engine.dispose();
  }
}
