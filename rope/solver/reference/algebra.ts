// Vectors and 3×3 matrices that are changed in place, so that a step allocates nothing.

import { float, setFloat } from "../kernel/memory.ts";

export class Vector {
  x = 0;
  y = 0;
  z = 0;

  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  /** Becomes `other · scale`. */
  copy(other: Vector, scale = 1): this {
    return this.set(other.x * scale, other.y * scale, other.z * scale);
  }

  /** Gains `other · scale`. */
  add(other: Vector, scale = 1): this {
    return this.set(this.x + other.x * scale, this.y + other.y * scale, this.z + other.z * scale);
  }

  /** Becomes the point a share `t` of the way from `a` to `b`. */
  blend(a: Vector, b: Vector, t: number): this {
    return this.copy(a, 1 - t).add(b, t);
  }

  dot(other: Vector): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  length(): number {
    return Math.sqrt(this.dot(this));
  }

  /** Reads three fields from memory. */
  load(address: number): this {
    return this.set(float(address), float(address + 16), float(address + 32));
  }

  store(address: number): void {
    setFloat(address, this.x);
    setFloat(address + 16, this.y);
    setFloat(address + 32, this.z);
  }
}

/** Symmetric, so its rows are its columns. */
export class Matrix {
  readonly x = new Vector();
  readonly y = new Vector();
  readonly z = new Vector();

  /** Becomes `value · I`. */
  setDiagonal(value: number): this {
    this.x.set(value, 0, 0);
    this.y.set(0, value, 0);
    this.z.set(0, 0, value);
    return this;
  }

  copy(other: Matrix): this {
    this.x.copy(other.x);
    this.y.copy(other.y);
    this.z.copy(other.z);
    return this;
  }

  /** aᵀ · this · b. */
  form(a: Vector, b: Vector): number {
    return a.x * this.x.dot(b) + a.y * this.y.dot(b) + a.z * this.z.dot(b);
  }

  addDiagonal(value: number): this {
    this.x.x += value;
    this.y.y += value;
    this.z.z += value;
    return this;
  }

  /** Gains `scale · n · nᵀ`. */
  addOuter(n: Vector, scale: number): this {
    this.x.add(n, n.x * scale);
    this.y.add(n, n.y * scale);
    this.z.add(n, n.z * scale);
    return this;
  }

  /** Fills and returns `out`, which may be `v`. */
  times(v: Vector, out: Vector): Vector {
    return out.set(this.x.dot(v), this.y.dot(v), this.z.dot(v));
  }

  /** Becomes the inverse of `other`, by its cofactors. */
  invert(other: Matrix): this {
    const { x, y, z } = other;
    this.x.set(y.y * z.z - y.z * y.z, x.z * y.z - x.y * z.z, x.y * y.z - x.z * y.y);
    this.y.set(this.x.y, x.x * z.z - x.z * x.z, x.y * x.z - x.x * y.z);
    this.z.set(this.x.z, this.y.z, x.x * y.y - x.y * x.y);

    const scale = 1 / x.dot(this.x);
    this.x.copy(this.x, scale);
    this.y.copy(this.y, scale);
    this.z.copy(this.z, scale);
    return this;
  }
}
