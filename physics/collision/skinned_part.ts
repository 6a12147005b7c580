import { type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import { inset, thickness } from "../shapes/inset.ts";
import { middleOf, type Part, partsOf } from "../shapes/parts.ts";
import type { Shape } from "../shapes/shape.ts";
import { assign, Convex } from "./convex.ts";
import { placePart } from "./solid.ts";

/** In metres, and as a share of the part's thickness. */
const MOST_SKIN = 0.01, SKIN_SHARE = 0.1;

/**
 * A convex part of a body, as a core under a thin skin. A body at rest touches what bears it, or is
 * a little inside it. Its core stays clear, and so has a nearest point and a direction to it.
 */
export class SkinnedPart {
  readonly surface: Convex;
  readonly core: Convex;
  /** In metres. */
  readonly thickness: number;
  readonly skin: number;
  /** A point well inside it, in the world. */
  readonly middle = vec.of();

  readonly #part: Part;
  readonly #middle: Vec3;

  static of(shape: Shape): SkinnedPart[] {
    return partsOf(shape).map((part) => new SkinnedPart(part));
  }

  constructor(part: Part) {
    this.#part = part;
    this.#middle = pose.toWorld(part, middleOf(part.shape));
    this.thickness = thickness(part.shape);
    this.skin = Math.min(MOST_SKIN, SKIN_SHARE * this.thickness);
    this.surface = new Convex().setShape(part.shape);
    this.core = new Convex().setShape(inset(part.shape, this.skin));
  }

  /** Puts it where it is when its body stands at `body`. */
  place(body: Pose): this {
    placePart(this.core, this.#part, body);
    placePart(this.surface, this.#part, body);
    this.middleAt(body, this.middle);
    return this;
  }

  /** Where its middle would be. Fills and returns `out`. */
  middleAt({ position, rotation }: Pose, out: Vec3): Vec3 {
    const { x, y, z } = quat.rotate(rotation, this.#middle, out);
    return assign(out, position.x + x, position.y + y, position.z + z);
  }
}
