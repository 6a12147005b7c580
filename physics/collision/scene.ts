import { vec, type Vec3 } from "../../common/mod.ts";
import type { Hit, Overlap, QueryFilter, Touch } from "../world.ts";
import { BodyList } from "./body_list.ts";
import { type Bounds, emptyBounds, SweptBounds } from "./bounds.ts";
import { BoundsTree } from "./bounds_tree.ts";
import type { Convex } from "./convex.ts";
import {
  cast,
  type Contact,
  depthThroughFace,
  faceToward,
  separation,
  TOUCH_DEPTH,
} from "./pair.ts";
import type { Solid } from "./solid.ts";

/**
 * All that queries can find. They run here, in 64-bit arithmetic, and not in Bullet, whose 32-bit
 * answers depend on the order of its trees and lose precision with the size of what they hit.
 */
export class Scene {
  readonly #bodies = new BodyList();
  readonly #statics = new Set<Solid>();
  #level: { solids: Solid[]; tree: BoundsTree } | null = null;

  readonly #path = new SweptBounds();
  readonly #bounds = emptyBounds();
  readonly #contact: Contact = { point: vec.of(), normal: vec.of() };

  add(solid: Solid): void {
    if (solid.collider.body !== null) {
      this.#bodies.add(solid);
    } else {
      this.#statics.add(solid);
      this.#level = null;
    }
  }

  remove(solid: Solid): void {
    this.#bodies.remove(solid);
    if (this.#statics.delete(solid)) this.#level = null;
  }

  /** Whatever has bounds that the box, moving by `travel`, meets. */
  near(bounds: Bounds, travel: Vec3, filter: QueryFilter): Solid[] {
    const { mask = -1, statics = true, bodies = true } = filter;
    const path = this.#path.set(bounds, travel);
    const found: Solid[] = [];

    if (statics) {
      const { solids, tree } = this.#level ??= indexLevel([...this.#statics]);
      tree.search(path, (index) => {
        if (path.meets(solids[index].bounds)) found.push(solids[index]);
      });
    }
    if (bodies) this.#bodies.search(path, found);

    // The game's test runs last, when it can do no harm by making a query of its own.
    let kept = 0;
    for (let index = 0; index < found.length; index++) {
      const { layer, body } = found[index].collider;
      if (mask !== -1 && (layer & mask) === 0) continue;
      if (body === null || typeof bodies !== "function" || bodies(body)) {
        found[kept++] = found[index];
      }
    }
    while (found.length > kept) found.pop();
    return found;
  }

  hasBodyIn(bounds: Bounds): boolean {
    return this.#bodies.isMet(this.#path.set(bounds, vec.ZERO));
  }

  /** The first thing that `moving` meets. `skipOverlap` ignores the pieces that it starts in. */
  cast(moving: Convex, travel: Vec3, filter: QueryFilter, skipOverlap: boolean): Hit | null {
    const solids = this.near(moving.bounds(this.#bounds), travel, filter);
    if (solids.length === 0) return null;

    const path = this.#path.set(moving.bounds(this.#bounds), travel);
    let first: Hit | null = null;
    for (const solid of solids) {
      solid.search(path, (piece) => {
        const fraction = cast(moving, travel, piece, path.limit, skipOverlap, this.#contact);
        if (fraction === Infinity) return;
        // A ray that lands on a seam has still met a face.
        if (solid.triangles && moving.isPoint) {
          faceToward(piece, moving.position, this.#contact.normal);
        }

        const { body, static: level, point, normal } = this.#touch(solid);
        const hit = { body, static: level, point, normal, fraction };
        if (first && (fraction - first.fraction || compareTouches(hit, first)) >= 0) return;
        first = hit;
        // The slack lets a tie reach the comparison above, whichever is found first.
        path.limit = Math.min(1, fraction + 1e-9);
      });
    }
    return first;
  }

  /** The deepest overlap with each thing, the deepest first. */
  overlaps(shape: Convex, filter: QueryFilter): Overlap[] {
    const solids = this.near(shape.bounds(this.#bounds), vec.ZERO, filter);
    const found: Overlap[] = [];
    if (solids.length === 0) return found;

    const path = this.#path.set(shape.bounds(this.#bounds), vec.ZERO);
    for (const solid of solids) {
      const slot = found.length;
      solid.search(path, (piece) => {
        let depth = -separation(shape, piece, this.#contact);
        if (solid.triangles && shape.radius > 0 && depth >= shape.radius) {
          depth = depthThroughFace(shape, piece, this.#contact);
        }
        if (depth <= TOUCH_DEPTH) return;
        const overlap = { ...this.#touch(solid), depth };
        if (slot === found.length || compareOverlaps(overlap, found[slot]) < 0) {
          found[slot] = overlap;
        }
      });
    }
    return found.sort(compareOverlaps);
  }

  #touch({ collider }: Solid): Touch {
    const { point, normal } = this.#contact;
    // Adding zero turns -0 into 0.
    return {
      body: collider.body,
      static: collider.static,
      point: vec.add(point, vec.ZERO),
      normal: vec.add(normal, vec.ZERO),
    };
  }
}

function indexLevel(solids: Solid[]): { solids: Solid[]; tree: BoundsTree } {
  const boxes = new Float64Array(6 * solids.length);
  solids.forEach((solid, index) => boxes.set(solid.bounds, 6 * index));
  return { solids, tree: new BoundsTree(boxes) };
}

function compareOverlaps(a: Overlap, b: Overlap): number {
  return b.depth - a.depth || compareTouches(a, b);
}

/** Breaks a tie by what every peer agrees on, so that the order of adding never shows. */
function compareTouches(a: Touch, b: Touch): number {
  return b.normal.y - a.normal.y || a.normal.x - b.normal.x || a.normal.z - b.normal.z ||
    (a.body ?? -1) - (b.body ?? -1) ||
    a.point.x - b.point.x || a.point.y - b.point.y || a.point.z - b.point.z;
}
