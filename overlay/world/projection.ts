import { vec, type Vec3 } from "../../common/mod.ts";
import type { CameraMatrices, Projection } from "../api.ts";

type Pixel = NonNullable<ReturnType<Projection>>;

/** Halvings of a line that crosses the camera's plane. They find the crossing to 1 part in 4,096. */
const HALVINGS = 12;

export function projectionOf(camera: CameraMatrices, width: number, height: number): Projection {
  const lens = camera.projectionMatrix.elements, view = camera.matrixWorldInverse.elements;
  const rowOf = (row: number) =>
    [0, 4, 8, 12].map((column) =>
      [0, 1, 2, 3].reduce((sum, k) => sum + lens[row + 4 * k] * view[column + k], 0)
    );
  const across = rowOf(0), up = rowOf(1), depth = rowOf(3);
  const dot = (row: number[], { x, y, z }: Vec3) => row[0] * x + row[1] * y + row[2] * z + row[3];

  return (point) => {
    const w = dot(depth, point);
    if (!(w > 0.01)) return null;
    return {
      x: (1 + dot(across, point) / w) * width / 2,
      y: (1 - dot(up, point) / w) * height / 2,
    };
  };
}

/** The ends, on screen, of the part of a line that is in front of the camera. */
export function projectLine(project: Projection, a: Vec3, b: Vec3): [Pixel, Pixel] | undefined {
  const from = project(a), to = project(b);
  if (from && to) return [from, to];
  const seen = from ?? to;
  if (!seen) return undefined;

  let [ahead, behind] = from ? [a, b] : [b, a], last = seen;
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = vec.lerp(ahead, behind, 0.5), pixel = project(middle);
    if (pixel) [ahead, last] = [middle, pixel];
    else behind = middle;
  }
  return [seen, last];
}
