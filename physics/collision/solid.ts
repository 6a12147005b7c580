import { type Pose, pose, quat, vec } from "../../common/mod.ts";
import { type Part, partsOf } from "../shapes/parts.ts";
import type { Collider } from "../world.ts";
import { type Bounds, emptyBounds, include, type SweptBounds } from "./bounds.ts";
import { Convex } from "./convex.ts";
import { emptyTriangle, Triangles } from "./triangles.ts";

const triangle = /* @__PURE__ */ emptyTriangle();
const triangleConvex = /* @__PURE__ */ new Convex().setShape({ kind: "hull", points: triangle });
const partBounds = /* @__PURE__ */ emptyBounds();

/** A body or a piece of level geometry, as queries see it. */
export class Solid {
  readonly collider: Collider;
  readonly triangles: Triangles | null;
  /** Where it enters itself when it is placed, for whoever keeps a copy of its bounds. */
  movedList: Set<Solid> | undefined;

  readonly #parts: Part[];
  readonly #convexes: Convex[];
  readonly #bounds = emptyBounds();
  /** Bodies move at every step, and most are never asked about in between. */
  #stale = true;

  /** It keeps `collider`, whose pose it changes. */
  constructor(collider: Collider) {
    const { shape } = collider;
    this.collider = collider;
    this.triangles = shape.kind === "mesh" ? new Triangles(shape, collider) : null;
    this.#parts = shape.kind === "mesh" ? [] : partsOf(shape);
    this.#convexes = this.#parts.map((part) => new Convex().setShape(part.shape));
  }

  get bounds(): Bounds {
    if (this.#stale) this.#refresh();
    return this.#bounds;
  }

  place(at: Pose): void {
    pose.copy(at, this.collider);
    this.#stale = true;
    this.movedList?.add(this);
  }

  /** Visits the convex pieces that the path may meet. A piece is valid during its visit only. */
  search(path: SweptBounds, visit: (piece: Convex) => void): void {
    if (this.#stale) this.#refresh();
    this.triangles?.search(path, triangle, () => visit(triangleConvex));
    for (const convex of this.#convexes) visit(convex);
  }

  #refresh(): void {
    this.#stale = false;
    emptyBounds(this.#bounds);
    if (this.triangles) include(this.#bounds, this.triangles.bounds);

    for (let i = 0; i < this.#parts.length; i++) {
      const convex = placePart(this.#convexes[i], this.#parts[i], this.collider);
      include(this.#bounds, convex.bounds(partBounds));
    }
  }
}

/** Puts `convex` where `part` is when its owner stands at `owner`. */
export function placePart(convex: Convex, part: Part, owner: Pose): Convex {
  if (part.position === vec.ZERO && part.rotation === quat.IDENTITY) {
    return convex.setPose(owner.position, owner.rotation);
  }
  return convex.setPose(
    pose.toWorld(owner, part.position),
    quat.multiply(owner.rotation, part.rotation),
  );
}
