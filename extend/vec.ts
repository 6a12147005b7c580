// The part of `vec` that is promised to games.

export {
  add,
  addScaled,
  copy,
  distance,
  dot,
  length,
  lerp,
  limit,
  normalize,
  of,
  scale,
  subtract,
  UP,
} from "../common/vector.ts";
