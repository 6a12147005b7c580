// A rope's first shape: the one in which it would hang still.

import { vec, type Vec3 } from "../../common/mod.ts";

/** x, y, z of `segments + 1` points, evenly spaced along a rope hung from `from` to `to`. */
export function hang(
  from: Vec3,
  to: Vec3,
  length: number,
  segments: number,
  gravity: Vec3,
): Float64Array {
  const up = vec.length(gravity) > 1e-6 ? vec.normalize(vec.scale(gravity, -1)) : vec.UP;
  const chord = vec.subtract(to, from);
  const rise = vec.dot(chord, up);
  const across = vec.addScaled(chord, up, -rise);
  const isSlack = length > vec.length(chord) * (1 + 1e-6);

  // The curve is y = a·cosh(x / a), and half its span is a·z, where sinh(z) / z = ratio.
  const span = Math.max(vec.length(across), length * 1e-9);
  const ratio = Math.sqrt(Math.max(length * length - rise * rise, 0)) / span;
  let low = 0, z = 40;
  for (let round = 0; round < 50; round++) {
    const middle = (low + z) / 2;
    if (Math.sinh(middle) / middle < ratio) low = middle;
    else z = middle;
  }
  const a = span / (2 * z);
  const start = Math.atanh(rise / length) - z;

  const points = new Float64Array((segments + 1) * 3);
  for (let index = 0; index <= segments; index++) {
    const share = index / segments;
    let point = vec.lerp(from, to, share);
    if (isSlack && index > 0 && index < segments) {
      const here = Math.asinh(Math.sinh(start) + share * length / a);
      point = vec.addScaled(from, across, (here - start) / (2 * z));
      point = vec.addScaled(point, up, a * (Math.cosh(here) - Math.cosh(start)));
    }
    points.set([point.x, point.y, point.z], index * 3);
  }
  return points;
}
