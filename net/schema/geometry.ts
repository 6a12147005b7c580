import { type Quat, quat, rule, vec, type Vec3 } from "../../common/mod.ts";
import { type BitReader, type BitWriter, unzigzag, widthOf, zigzag } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import type { Field } from "./field.ts";

/** A vector within `±limit` (1,000,000 by default), each coordinate rounded to `step`. */
export function vector(range: { step: number; limit?: number }): Field<Vec3> {
  const step = rule.number({ min: 1e-6, max: 1e3 })(range.step, "field.vector.step");
  const limit = rule.number({ min: step, max: 1e7, default: rule.WORLD_LIMIT })(
    range.limit,
    "field.vector.limit",
  );
  const check = rule.vector({ limit });
  const perUnit = 1 / step, most = Math.floor(limit * perUnit);

  const toSteps = (value: number) => Math.max(-most, Math.min(most, Math.round(value * perUnit)));
  function fromSteps(steps: number): number {
    if (Math.abs(steps) > most) throw new Malformed("a vector is out of range");
    return steps / perUnit + 0;
  }
  const round = (value: number) => fromSteps(toSteps(value));

  return {
    signature: `vector(${step},${limit})`,
    initial: vec.ZERO,
    accept(value, key) {
      // The full check builds error paths, so it runs only to say what is wrong.
      const fits = vec.isFinite(value) &&
        Math.max(Math.abs(value.x), Math.abs(value.y), Math.abs(value.z)) <= limit;
      const { x, y, z } = fits ? value : check(value, key);
      return { x: round(x), y: round(y), z: round(z) };
    },
    equal: vec.equal,
    write(writer, value, base) {
      writeTriple(
        writer,
        toSteps(value.x) - toSteps(base.x),
        toSteps(value.y) - toSteps(base.y),
        toSteps(value.z) - toSteps(base.z),
      );
    },
    read(reader, base) {
      const [x, y, z] = readTriple(reader);
      return {
        x: fromSteps(toSteps(base.x) + x),
        y: fromSteps(toSteps(base.y) + y),
        z: fromSteps(toSteps(base.z) + z),
      };
    },
  };
}

const AXES = ["x", "y", "z", "w"] as const;

/** The axes that are sent when each one is left out. */
const SENT = [["y", "z", "w"], ["x", "z", "w"], ["x", "y", "w"], ["x", "y", "z"]] as const;

/**
 * A rotation. Its three smallest components travel, with `bits` each, and the fourth follows from
 * them. With the default of 11 it is good to about a tenth of a degree.
 */
export function rotation(bits = 11): Field<Quat> {
  rule.number({ min: 6, max: 20, integer: true })(bits, "field.rotation(bits)");
  const check = rule.rotation();
  const scale = Math.round(2 ** (bits - 1) * Math.SQRT2);
  const toSteps = (component: number) => Math.round(component * scale);

  /** The omitted component is NaN when the others leave no room for it. */
  function build(omitted: number, steps: readonly number[]): Quat {
    const q = { x: 0, y: 0, z: 0, w: 0 };
    SENT[omitted].forEach((axis, index) => q[axis] = steps[index] / scale + 0);
    q[AXES[omitted]] = Math.sqrt(1 - quat.dot(q, q));
    return q;
  }

  /** Which component of a built value was left out. Rounding may have made another the largest. */
  function omittedFrom(q: Quat): number {
    return [largestOf(q), 0, 1, 2, 3].find((axis) => equal(q, build(axis, stepsOf(q, axis))))!;
  }

  /** The sent components of `q` or of `-q`, whichever has the omitted one positive. */
  function stepsOf(q: Quat, omitted: number): number[] {
    const sign = q[AXES[omitted]] < 0 ? -1 : 1;
    return SENT[omitted].map((axis) => toSteps(q[axis] * sign));
  }

  return {
    signature: `rotation(${bits})`,
    initial: quat.IDENTITY,
    accept(value, key) {
      const q = check(value, key);
      const omitted = largestOf(q);
      return build(omitted, stepsOf(q, omitted));
    },
    equal,
    write(writer, value, base) {
      const omitted = omittedFrom(value);
      writer.bits(omitted, 2);
      const to = stepsOf(value, omitted), from = stepsOf(base, omitted);
      writeTriple(writer, to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    },
    read(reader, base) {
      const omitted = reader.bits(2);
      const from = stepsOf(base, omitted);
      const q = build(omitted, readTriple(reader).map((change, index) => from[index] + change));
      if (!quat.isFinite(q)) throw new Malformed("a rotation is not of unit length");
      return q;
    },
  };
}

function equal(a: Quat, b: Quat): boolean {
  return vec.equal(a, b) && a.w === b.w;
}

function largestOf(q: Quat): number {
  let largest = 3;
  for (let axis = 0; axis < 3; axis++) {
    if (Math.abs(q[AXES[axis]]) > Math.abs(q[AXES[largest]])) largest = axis;
  }
  return largest;
}

/** Three changes share one width. The middle one is often zero, since things move over floors. */
function writeTriple(writer: BitWriter, x: number, y: number, z: number): void {
  const width = widthOf(Math.max(zigzag(x), zigzag(y), zigzag(z)));
  writer.width(width);
  if (width === 0) return;

  writer.bits(zigzag(x), width);
  if (writer.flag(y !== 0)) writer.bits(zigzag(y), width);
  writer.bits(zigzag(z), width);
}

function readTriple(reader: BitReader): [number, number, number] {
  const width = reader.width();
  if (width === 0) return [0, 0, 0];

  const next = () => unzigzag(reader.bits(width));
  return [next(), reader.flag() ? next() : 0, next()];
}
