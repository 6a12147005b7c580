// Arithmetic on four ropes at once. AssemblyScript has no operators for vectors and no value
// structs, so a 3-vector is three values, and a symmetric 3×3 matrix is six fields in memory.

export const X = 0, Y = 16, Z = 32;
export const XX = 0, YY = 16, ZZ = 32, XY = 48, XZ = 64, YZ = 80;

// @inline
export function get(base: i32, offset: i32): v128 {
  return v128.load(base + offset);
}

// @inline
export function set(base: i32, offset: i32, value: v128): void {
  v128.store(base + offset, value);
}

// @inline
export function increase(base: i32, offset: i32, value: v128): void {
  set(base, offset, add(get(base, offset), value));
}

// @inline
export function all(value: f64): v128 {
  return f32x4.splat(f32(value));
}

// @inline
export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

// @inline
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

// @inline
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

// @inline
export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

/** a + b·c. Never fused, so that every machine rounds alike. */
// @inline
export function plus(a: v128, b: v128, c: v128): v128 {
  return add(a, mul(b, c));
}

/** a − b·c. */
// @inline
export function minus(a: v128, b: v128, c: v128): v128 {
  return sub(a, mul(b, c));
}

/** The pseudo-minimum is one instruction on x86; the true one is eight. */
// @inline
export function least(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

// @inline
export function most(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

/** `value` in the lanes where a > b, and 0 in the rest. */
// @inline
export function ifAbove(a: v128, b: v128, value: v128): v128 {
  return v128.and(f32x4.gt(a, b), value);
}

// @inline
export function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return plus(plus(mul(ax, bx), ay, by), az, bz);
}

// @inline
export function square(x: v128, y: v128, z: v128): v128 {
  return dot(x, y, z, x, y, z);
}

/** The dot product of a vector in memory with x, y, z. */
// @inline
export function dotAt(base: i32, vector: i32, x: v128, y: v128, z: v128): v128 {
  return dot(get(base, vector + X), get(base, vector + Y), get(base, vector + Z), x, y, z);
}

// @inline
export function setVector(base: i32, vector: i32, x: v128, y: v128, z: v128): void {
  set(base, vector + X, x);
  set(base, vector + Y, y);
  set(base, vector + Z, z);
}

/** Adds x, y, z times `scale` to a vector in memory. */
// @inline
export function addScaled(base: i32, vector: i32, x: v128, y: v128, z: v128, scale: v128): void {
  increase(base, vector + X, mul(x, scale));
  increase(base, vector + Y, mul(y, scale));
  increase(base, vector + Z, mul(z, scale));
}

/** The x of a matrix times a vector. */
// @inline
export function timesX(base: i32, matrix: i32, x: v128, y: v128, z: v128): v128 {
  return dot(get(base, matrix + XX), get(base, matrix + XY), get(base, matrix + XZ), x, y, z);
}

// @inline
export function timesY(base: i32, matrix: i32, x: v128, y: v128, z: v128): v128 {
  return dot(get(base, matrix + XY), get(base, matrix + YY), get(base, matrix + YZ), x, y, z);
}

// @inline
export function timesZ(base: i32, matrix: i32, x: v128, y: v128, z: v128): v128 {
  return dot(get(base, matrix + XZ), get(base, matrix + YZ), get(base, matrix + ZZ), x, y, z);
}

/** Adds a matrix times x, y, z to a vector in memory. All is read first, so that nothing is read twice. */
// @inline
export function addTimes(base: i32, vector: i32, matrix: i32, x: v128, y: v128, z: v128): void {
  const tx = timesX(base, matrix, x, y, z), ty = timesY(base, matrix, x, y, z);
  const tz = timesZ(base, matrix, x, y, z);
  increase(base, vector + X, tx);
  increase(base, vector + Y, ty);
  increase(base, vector + Z, tz);
}

/** Sets a matrix to `value` times the identity. */
// @inline
export function setDiagonal(base: i32, matrix: i32, value: v128): void {
  setVector(base, matrix + XX, value, value, value);
  setVector(base, matrix + XY, all(0), all(0), all(0));
}

/** Adds `even`·I + `along`·n·nᵀ to a matrix. */
// @inline
export function addOuter(
  base: i32,
  matrix: i32,
  x: v128,
  y: v128,
  z: v128,
  along: v128,
  even: v128,
): void {
  const ax = mul(along, x), ay = mul(along, y);
  increase(base, matrix + XX, plus(even, ax, x));
  increase(base, matrix + YY, plus(even, ay, y));
  increase(base, matrix + ZZ, plus(even, mul(along, z), z));
  increase(base, matrix + XY, mul(ax, y));
  increase(base, matrix + XZ, mul(ax, z));
  increase(base, matrix + YZ, mul(ay, z));
}

/** Stores a matrix's inverse. Eliminating x first keeps digits that cofactors would lose. */
// @inline
export function setInverse(
  base: i32,
  matrix: i32,
  xx: v128,
  yy: v128,
  zz: v128,
  xy: v128,
  xz: v128,
  yz: v128,
): void {
  const overX = div(all(1), xx);
  const p = mul(xy, overX), q = mul(xz, overX);
  const a = minus(yy, p, xy), b = minus(yz, p, xz), c = minus(zz, q, xz);
  const whole = mul(a, c);
  const scale = div(all(1), most(minus(whole, b, b), mul(whole, all(1e-6))));
  const invYY = mul(c, scale), invZZ = mul(a, scale), minusYZ = mul(b, scale);
  const invXY = minus(mul(q, minusYZ), p, invYY), invXZ = minus(mul(p, minusYZ), q, invZZ);
  setVector(base, matrix + XX, minus(minus(overX, p, invXY), q, invXZ), invYY, invZZ);
  setVector(base, matrix + XY, invXY, invXZ, f32x4.neg(minusYZ));
}
