// A rope's shape in a save: its points in metres, and its tension in newtons.

import { clamp, invalid, readOptions, rule } from "../../common/mod.ts";
import { type Field, field } from "../../net/mod.ts";
import { bendsField, MOST_BENDS } from "../path/bend.ts";
import { MOST_STOPS } from "../path/stops.ts";
import { MAX_SEGMENTS } from "../solver/mod.ts";
import { cellSize, type Shape, shapeOf, tensionOf } from "./shape.ts";

/** In m/s, on each axis: the most that the solver takes. */
const MOST_SPEED = 1000;

/** Of the length, between two points. The solver divides by it. */
const LEAST_SHARE = 1e-6;

export function savedShape(): Pick<Field<Shape>, "save" | "load"> {
  const legs = field.nullable(field.list(bendsField(MOST_BENDS), MOST_STOPS + 1));

  return {
    save(shape) {
      const { exact, cells } = shape, size = cellSize(shape);
      return {
        tension: tensionOf(shape),
        points: toBytes(exact?.points ?? new Float64Array(cells).map((cell) => cell * size)),
        velocities: exact?.velocities ? toBytes(exact.velocities) : null,
        places: exact?.places ?? null,
        bends: legs.save!(exact?.bends ?? null),
      };
    },

    load(saved, key, loading) {
      const { tension, points, velocities, places, bends } = readOptions(key, {
        tension: rule.number({ min: 0, max: Infinity, unit: "N" }),
        points: (value, key) => fromBytes(value, key, rule.WORLD_LIMIT),
        velocities: rule.nullable((value, key) => fromBytes(value, key, MOST_SPEED)),
        places: rule.nullable(
          rule.list(rule.number({ min: 0, max: 1 }), { max: MAX_SEGMENTS + 1 }),
        ),
        bends: (value, key) => legs.load!(value, key, { ...loading, isExact: true }),
      }, saved);

      const count = points.length / 3;
      if (places && !areRising(places, count)) {
        throw invalid(`${key}.places`, "a share for each point, rising from 0 to 1", places);
      }
      const exact = {
        points,
        velocities: velocities ?? undefined,
        places: places ?? undefined,
        bends: bends ?? undefined,
      };
      return { ...shapeOf(points, count - 1, count, tension, true), exact };
    },
  };
}

function areRising(places: readonly number[], count: number): boolean {
  return places.length === count && places[0] === 0 && places[count - 1] === 1 &&
    places.every((place, index) => index === 0 || place - places[index - 1] > LEAST_SHARE);
}

/** Typed arrays are little-endian wherever WebAssembly runs. */
function toBytes({ buffer, byteOffset, byteLength }: Float64Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function fromBytes(bytes: unknown, key: string, limit: number): Float64Array {
  const count = bytes instanceof Uint8Array ? bytes.length / 24 : 0;
  if (
    bytes instanceof Uint8Array && Number.isInteger(count) && count >= 2 &&
    count <= MAX_SEGMENTS + 1
  ) {
    const numbers = new Float64Array(new Uint8Array(bytes).buffer);
    if (numbers.every(Number.isFinite)) return numbers.map((each) => clamp(each, -limit, limit));
  }
  throw invalid(key, `the bytes of 2 to ${MAX_SEGMENTS + 1} finite vectors`, bytes);
}
