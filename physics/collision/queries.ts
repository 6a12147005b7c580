import { quat, vec, type Vec3 } from "../../common/mod.ts";
import type { ConvexShape } from "../shapes/shape.ts";
import type { Hit, Overlap, Queries, QueryFilter } from "../world.ts";
import { readFilter, readPoint, readShape, rotationOf, type ShapeFilter } from "./arguments.ts";
import { Convex } from "./convex.ts";
import type { Scene } from "./scene.ts";

const POINT: ConvexShape = { kind: "sphere", radius: 0 };

/** A scene's queries as a game calls them, with each argument checked. */
export class SceneQueries implements Queries {
  readonly #scene: Scene;
  readonly #assertLive: () => void;
  /** The shape of the last query, for the next to reuse. A query inside a filter makes its own. */
  #spare: Convex | null = null;

  constructor(scene: Scene, assertLive: () => void) {
    this.#scene = scene;
    this.#assertLive = assertLive;
  }

  raycast(from: Vec3, to: Vec3, filter?: QueryFilter): Hit | null {
    const travel = vec.subtract(readPoint(to, "raycast.to"), readPoint(from, "raycast.from"));
    const checked = readFilter(filter, "raycast.filter");

    const tip = this.#borrow().setShape(POINT).setPose(from, quat.IDENTITY);
    const hit = this.#scene.cast(tip, travel, checked, true);
    this.#spare = tip;

    if (hit) hit.point = vec.addScaled(from, travel, hit.fraction);
    return hit;
  }

  sweep(shape: ConvexShape, from: Vec3, to: Vec3, filter?: ShapeFilter): Hit | null {
    const travel = vec.subtract(readPoint(to, "sweep.to"), readPoint(from, "sweep.from"));
    const checked = readFilter(filter, "sweep.filter");

    const moving = this.#borrow().setShape(readShape(shape, "sweep.shape"));
    const hit = this.#scene.cast(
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
    const found = this.#scene.overlaps(placed, checked);
    this.#spare = placed;
    return found;
  }

  #borrow(): Convex {
    this.#assertLive();
    const convex = this.#spare ?? new Convex();
    this.#spare = null;
    return convex;
  }
}
