import { type Quat, vec, type Vec3 } from "../../common/mod.ts";
import type { ConvexShape } from "../shapes/shape.ts";
import type { Bounds } from "./bounds.ts";

const NO_POINTS: readonly Vec3[] = [];
const X = /* @__PURE__ */ vec.of(1, 0, 0), Y = /* @__PURE__ */ vec.of(0, 1, 0);
const Z = /* @__PURE__ */ vec.of(0, 0, 1);

/**
 * A convex shape at a pose, as a core grown by a radius. A sphere's core is a point and a capsule's
 * is a segment: both are boxes with no width, and so is a ray's tip.
 */
export class Convex {
  shape: ConvexShape = { kind: "sphere", radius: 0 };
  radius = 0;
  /** The corners of a hull or a triangle, in its own frame. */
  points: readonly Vec3[] = NO_POINTS;
  readonly position: Vec3 = vec.of();

  #core: "box" | "cylinder" | "points" = "box";
  readonly #half = vec.of();
  // The shape's own axes, in the world.
  readonly #right = vec.of(1, 0, 0);
  readonly #up = vec.of(0, 1, 0);
  readonly #back = vec.of(0, 0, 1);

  get isPoint(): boolean {
    return this.#core === "box" && this.radius === 0 && this.#half.y === 0;
  }

  setShape(shape: ConvexShape): this {
    this.shape = shape;
    switch (shape.kind) {
      case "box":
        return this.#setCore("box", shape.size.x / 2, shape.size.y / 2, shape.size.z / 2, 0);
      case "sphere":
        return this.#setCore("box", 0, 0, 0, shape.radius);
      case "capsule":
        return this.#setCore("box", 0, shape.height / 2 - shape.radius, 0, shape.radius);
      case "cylinder":
        return this.#setCore("cylinder", shape.radius, shape.height / 2, shape.radius, 0);
      case "hull":
        this.points = shape.points;
        return this.#setCore("points", 0, 0, 0, 0);
    }
  }

  setPose(position: Vec3, { x, y, z, w }: Quat): this {
    vec.copy(position, this.position);
    assign(this.#right, 1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w));
    assign(this.#up, 2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w));
    assign(this.#back, 2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y));
    return this;
  }

  /** A direction of the world, in its own frame. */
  toLocal(direction: Vec3, out: Vec3): Vec3 {
    const { dot } = vec;
    return assign(
      out,
      dot(direction, this.#right),
      dot(direction, this.#up),
      dot(direction, this.#back),
    );
  }

  /** A point of its own frame, in the world. */
  toWorld(x: number, y: number, z: number, out: Vec3): Vec3 {
    const right = this.#right, up = this.#up, back = this.#back;
    out.x = this.position.x + x * right.x + y * up.x + z * back.x;
    out.y = this.position.y + x * right.y + y * up.y + z * back.y;
    out.z = this.position.z + x * right.z + y * up.z + z * back.z;
    return out;
  }

  /** The point of the core that lies furthest along a direction, or with a `sign` of -1 against it. */
  support(direction: Vec3, sign: 1 | -1, out: Vec3): Vec3 {
    const dx = sign * direction.x, dy = sign * direction.y, dz = sign * direction.z;
    const right = this.#right, up = this.#up, back = this.#back, half = this.#half;
    const alongX = dx * right.x + dy * right.y + dz * right.z;
    const alongY = dx * up.x + dy * up.y + dz * up.z;
    const alongZ = dx * back.x + dy * back.y + dz * back.z;

    let x = 0, y = alongY < 0 ? -half.y : half.y, z = 0;
    if (this.#core === "box") {
      x = alongX < 0 ? -half.x : half.x;
      z = alongZ < 0 ? -half.z : half.z;
    } else if (this.#core === "cylinder") {
      const across = Math.sqrt(alongX * alongX + alongZ * alongZ);
      x = across > 0 ? half.x * alongX / across : half.x;
      z = across > 0 ? half.x * alongZ / across : 0;
    } else {
      let furthest = -Infinity;
      for (const point of this.points) {
        const along = point.x * alongX + point.y * alongY + point.z * alongZ;
        if (along <= furthest) continue;
        furthest = along;
        ({ x, y, z } = point);
      }
    }

    return this.toWorld(x, y, z, out);
  }

  /** The greatest of `direction · p` over its surface. `direction` is of unit length. */
  reach(direction: Vec3): number {
    return vec.dot(this.support(direction, 1, extreme), direction) + this.radius;
  }

  bounds(out: Bounds): Bounds {
    if (this.#core === "box") return this.#boxBounds(out);

    out[0] = this.support(X, -1, extreme).x - this.radius;
    out[1] = this.support(Y, -1, extreme).y - this.radius;
    out[2] = this.support(Z, -1, extreme).z - this.radius;
    out[3] = this.support(X, 1, extreme).x + this.radius;
    out[4] = this.support(Y, 1, extreme).y + this.radius;
    out[5] = this.support(Z, 1, extreme).z + this.radius;
    return out;
  }

  /** What six supports would give. */
  #boxBounds(out: Bounds): Bounds {
    const right = this.#right, up = this.#up, back = this.#back, { x, y, z } = this.position;
    this.#span(out, 0, x, right.x, up.x, back.x);
    this.#span(out, 1, y, right.y, up.y, back.y);
    this.#span(out, 2, z, right.z, up.z, back.z);
    return out;
  }

  #span(out: Bounds, axis: number, middle: number, right: number, up: number, back: number): void {
    const half = this.#half;
    const x = Math.abs(half.x * right), y = Math.abs(half.y * up), z = Math.abs(half.z * back);
    out[axis] = middle - x - y - z - this.radius;
    out[axis + 3] = middle + x + y + z + this.radius;
  }

  #setCore(
    core: "box" | "cylinder" | "points",
    x: number,
    y: number,
    z: number,
    radius: number,
  ): this {
    this.#core = core;
    assign(this.#half, x, y, z);
    this.radius = radius;
    return this;
  }
}

const extreme = /* @__PURE__ */ vec.of();

export function assign(out: Vec3, x: number, y: number, z: number): Vec3 {
  out.x = x;
  out.y = y;
  out.z = z;
  return out;
}
