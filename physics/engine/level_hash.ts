import type { Collider } from "../world.ts";

/** A 32-bit hash of all that makes a piece of level geometry behave as it does. */
export function hashStatic(collider: Collider, restitution: number): number {
  const { shape, position, rotation, friction, layer } = collider;
  return mix(0x811c9dc5, [shape, position, rotation, friction, layer, restitution]) >>> 0;
}

/** Checked values have their keys in a fixed order, so only the values are read. */
function mix(hash: number, value: unknown): number {
  if (typeof value === "number") return mixNumber(hash, value);
  if (typeof value === "string") {
    return mix(
      hash,
      Array.from(value, (letter) => letter.charCodeAt(0)),
    );
  }
  if (value instanceof Float32Array || value instanceof Uint32Array) {
    for (let i = 0; i < value.length; i++) hash = mixNumber(hash, value[i]);
    return hash;
  }
  return Object.values(value ?? {}).reduce<number>(mix, hash);
}

/** Rounds first, because engines differ in the last bits of the sines that levels are built with. */
function mixNumber(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ Math.round(value * 4096), 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}
