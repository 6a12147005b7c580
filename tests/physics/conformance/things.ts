// Seeded things and ground for the families of the conformance suite.

import { quat, vec } from "../../../common/mod.ts";
import { box, terrain, tilt } from "../scene.ts";

/** The seeds of a family: 1 to `usual`, or as many as BODY_SEEDS says, or the range A..B. */
export function seedsOf(usual) {
  const [first, last] = (Deno.env.get("BODY_SEEDS") ?? `${usual}`).split("..").map(Number);
  const [from, to] = last === undefined ? [1, first] : [first, last];
  return Array.from({ length: to - from + 1 }, (_, i) => from + i);
}

export const between = (random, low, high) => low + (high - low) * random();
/** Evenly spread over the orders of magnitude. */
export const spread = (random, low, high) => low * (high / low) ** random();
export const anyDirection = (random) =>
  vec.normalize(vec.of(random() - 0.5, random() - 0.5, random() - 0.5));
export const anyTurn = (random) => tilt(360 * random(), anyDirection(random));

const KINDS = ["box", "plank", "sheet", "sphere", "capsule", "cylinder", "hull", "compound"];

/** A thing `size` across at its longest, and at least 5 cm thick. */
export function anyThing(random, size, kind = KINDS[Math.floor(random() * KINDS.length)]) {
  const part = (low, high) => Math.max(0.05, size * between(random, low, high));
  const thing = (shape, canRoll = false) => ({ kind, shape, canRoll, size });

  switch (kind) {
    case "box":
      return thing(box(size, part(0.5, 1), part(0.5, 1)));
    case "plank":
      return thing(box(size, part(0.02, 0.06), part(0.1, 0.3)));
    case "sheet":
      return thing(box(size, 0.05, part(0.6, 1)));
    case "sphere":
      return thing({ kind, radius: size / 2 }, true);
    case "capsule":
      return thing({ kind, radius: part(0.2, 0.8) / 2, height: size }, true);
    case "cylinder":
      return thing({ kind, radius: part(0.2, 1) / 2, height: part(0.1, 1) }, true);
    case "hull": {
      // A box with its corners knocked about, lying any way in its own frame.
      const half = vec.of(size / 2, part(0.3, 1) / 2, part(0.5, 1) / 2), turn = anyTurn(random);
      const corner = (i) =>
        vec.of(
          ...["x", "y", "z"].map((axis, k) =>
            (i >> k & 1 ? 1 : -1) * half[axis] * between(random, 0.7, 1)
          ),
        );
      return thing({
        kind,
        points: Array.from({ length: 8 }, (_, i) => quat.rotate(turn, corner(i))),
      });
    }
    default: {
      // A table.
      const leg = part(0.05, 0.15), out = (size - leg) / 2;
      const legs = [0, 1, 2, 3].map((i) => ({
        shape: box(leg, Math.max(0.05, size / 2), leg),
        position: vec.of(i & 1 ? out : -out, -size / 8, i & 2 ? out : -out),
      }));
      return thing({
        kind,
        children: [{ shape: box(size, leg, size), position: vec.of(0, size / 8, 0) }, ...legs],
      });
    }
  }
}

/**
 * A pen `width` across about the origin: rolling ground of triangles `cell` wide, and walls and a
 * lid of one triangle's thickness. `heightAt` is the height of the mesh itself.
 */
export function pen(random, cell, width) {
  const wave = Math.max(4 * cell, between(random, 3, 12)), steepest = between(random, 0, 0.3);
  const phases = [random(), random()].map((share) => 2 * Math.PI * share);
  const wavy = (x, z) =>
    steepest * wave / (2 * Math.PI * Math.SQRT2) *
    (Math.sin(2 * Math.PI * x / wave + phases[0]) + Math.sin(2 * Math.PI * z / wave + phases[1]));

  // The mesh is off the origin, so that its seams run through the pen anywhere.
  const cells = 2 * Math.ceil((width / 2 + 4) / cell), shift = Math.min(cell, 3) * random();
  const hill = (x, z) => wavy(x, z) - wavy(0, 0), ground = terrain(cells, cell, hill);
  // Levels wind their triangles either way.
  for (let i = 0; i < ground.indices.length; i += 3) {
    if (random() < 0.2) ground.indices.splice(i, 2, ground.indices[i + 1], ground.indices[i]);
  }

  function heightAt({ x, z }) {
    const [u, v] = [x, z].map((along) => (along - shift) / cell), [i, j] = [u, v].map(Math.floor);
    const corner = (di, dj) => hill((i + di) * cell, (j + dj) * cell), s = u - i, t = v - j;
    return s + t <= 1
      ? corner(0, 0) * (1 - s - t) + corner(1, 0) * s + corner(0, 1) * t
      : corner(1, 1) * (s + t - 1) + corner(1, 0) * (1 - t) + corner(0, 1) * (1 - s);
  }

  const wallCell = Math.max(cell, 2), wall = terrain(2 * Math.ceil(22 / wallCell), wallCell);
  const walls = [-1, 1].flatMap((side) => [
    { shape: wall, position: vec.of(side * width / 2, 0, 0), rotation: tilt(90) },
    { shape: wall, position: vec.of(0, 0, side * width / 2), rotation: tilt(90, vec.of(1, 0, 0)) },
  ]);
  const lid = { shape: wall, position: vec.of(0, 20, 0) };
  return {
    heightAt,
    pieces: [{ shape: ground, position: vec.of(shift, 0, shift) }, lid, ...walls],
  };
}
