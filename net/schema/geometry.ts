import { type Quat, quat, rule, unzigzag, vec, type Vec3, zigzag } from "../../common/mod.ts";
import { type BitReader, type BitWriter, widthOf } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import { readDrift, type Triple, writeDrift } from "./drift.ts";
import type { Field } from "./field.ts";

/** The shares of their speed that things keep over a round trip. Little rises or falls for long. */
const SPEED_KEPT: Triple = [7 / 8, 1 / 4, 7 / 8], SPIN_KEPT: Triple = [1 / 2, 1 / 2, 1 / 2];

/**
 * How many times as large a rotation's component must be to count as larger. A box on its side has
 * equal ones, and would seem to move whenever the choice between them changed.
 */
const CLEARLY_LARGER = 33 / 32;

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

  const between = (a: Vec3, b: Vec3): Triple => [
    toSteps(a.x) - toSteps(b.x),
    toSteps(a.y) - toSteps(b.y),
    toSteps(a.z) - toSteps(b.z),
  ];
  const add = (base: Vec3, [x, y, z]: Triple): Vec3 => ({
    x: fromSteps(toSteps(base.x) + x),
    y: fromSteps(toSteps(base.y) + y),
    z: fromSteps(toSteps(base.z) + z),
  });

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
    write: (writer, value, base) => writeTriple(writer, between(value, base)),
    read: (reader, base) => add(base, readTriple(reader)),
    drift: {
      moved: (a, b) =>
        toSteps(a.x) !== toSteps(b.x) || toSteps(a.z) !== toSteps(b.z) ||
        toSteps(a.y) !== toSteps(b.y),
      write: (writer, value, base, earlier, ratio) =>
        writeDrift(writer, between(value, base), between(base, earlier), ratio, SPEED_KEPT),
      read: (reader, base, earlier, ratio) =>
        add(base, readDrift(reader, between(base, earlier), ratio, SPEED_KEPT)),
    },
    save: (value, exact) => exact ? vec.copy(exact) : value,
    load(saved, key, { isExact }) {
      return isExact ? check(saved, key) : this.accept(saved, key);
    },
  };
}

/**
 * A rotation. Its three smallest components travel, with `bits` each, and the fourth follows from
 * them. With the default of 11 it is good to about a tenth of a degree.
 */
export function rotation(bits = 11): Field<Quat> {
  rule.number({ min: 6, max: 20, integer: true })(bits, "field.rotation(bits)");
  const check = rule.rotation();
  const scale = Math.round(2 ** (bits - 1) * Math.SQRT2);

  /** The omitted component is NaN when the others leave no room for it. */
  function build(omitted: number, first: number, second: number, third: number): Quat {
    const a = first / scale + 0, b = second / scale + 0, c = third / scale + 0;
    const rest = Math.sqrt(1 - (a * a + b * b + c * c));
    if (omitted === 0) return { x: rest, y: a, z: b, w: c };
    if (omitted === 1) return { x: a, y: rest, z: b, w: c };
    return omitted === 2 ? { x: a, y: b, z: rest, w: c } : { x: a, y: b, z: c, w: rest };
  }

  /** One of the three sent components of `q` or of `-q`, whichever has the omitted one positive. */
  function stepsOf(q: Quat, omitted: number, place: number): number {
    const sent = componentOf(q, place < omitted ? place : place + 1);
    return Math.round(sent * (componentOf(q, omitted) < 0 ? -scale : scale));
  }

  function round(q: Quat, omitted = largestOf(q)): Quat {
    return build(omitted, stepsOf(q, omitted, 0), stepsOf(q, omitted, 1), stepsOf(q, omitted, 2));
  }

  /** Which component of a built value was left out. Rounding may have made another the largest. */
  function omittedFrom(q: Quat): number {
    const largest = largestOf(q);
    if (equal(q, round(q, largest))) return largest;
    return [0, 1, 2, 3].find((axis) => equal(q, round(q, axis)))!;
  }

  function writeOmitted(writer: BitWriter, value: Quat, base: Quat): number {
    const omitted = omittedFrom(value);
    if (writer.flag(omitted !== largestOf(base))) writer.bits(omitted, 2);
    return omitted;
  }

  const between = (a: Quat, b: Quat, omitted: number): Triple => [
    stepsOf(a, omitted, 0) - stepsOf(b, omitted, 0),
    stepsOf(a, omitted, 1) - stepsOf(b, omitted, 1),
    stepsOf(a, omitted, 2) - stepsOf(b, omitted, 2),
  ];

  function add(base: Quat, [a, b, c]: Triple, omitted: number): Quat {
    const q = build(
      omitted,
      stepsOf(base, omitted, 0) + a,
      stepsOf(base, omitted, 1) + b,
      stepsOf(base, omitted, 2) + c,
    );
    if (!quat.isFinite(q)) throw new Malformed("a rotation is not of unit length");
    return q;
  }

  return {
    signature: `rotation(${bits})`,
    initial: quat.IDENTITY,
    accept: (value, key) => round(check(value, key)),
    equal,
    write(writer, value, base) {
      writeTriple(writer, between(value, base, writeOmitted(writer, value, base)));
    },
    read(reader, base) {
      const omitted = readOmitted(reader, base);
      return add(base, readTriple(reader), omitted);
    },
    drift: {
      moved(a, b) {
        const omitted = largestOf(a);
        for (let place = 0; place < 3; place++) {
          if (stepsOf(a, omitted, place) !== stepsOf(b, omitted, place)) return true;
        }
        return false;
      },
      write(writer, value, base, earlier, ratio) {
        const omitted = writeOmitted(writer, value, base), last = between(base, earlier, omitted);
        writeDrift(writer, between(value, base, omitted), last, ratio, SPIN_KEPT);
      },
      read(reader, base, earlier, ratio) {
        const omitted = readOmitted(reader, base), last = between(base, earlier, omitted);
        return add(base, readDrift(reader, last, ratio, SPIN_KEPT), omitted);
      },
    },
    save: (value, exact) => exact ? quat.copy(exact) : value,
    load(saved, key, { isExact }) {
      const q = check(saved, key);
      if (isExact) return q;
      // Rounded again by its largest component, a value that is already rounded could change.
      const same = [0, 1, 2, 3].map((axis) => round(q, axis))
        .find((rounded) => quat.isFinite(saved) && equal(saved, rounded));
      return same ?? round(q);
    },
  };
}

function equal(a: Quat, b: Quat): boolean {
  return vec.equal(a, b) && a.w === b.w;
}

function componentOf(q: Quat, axis: number): number {
  return axis === 0 ? q.x : axis === 1 ? q.y : axis === 2 ? q.z : q.w;
}

function largestOf(q: Quat): number {
  let largest = 3;
  for (let axis = 0; axis < 3; axis++) {
    const toBeat = CLEARLY_LARGER * Math.abs(componentOf(q, largest));
    if (Math.abs(componentOf(q, axis)) > toBeat) largest = axis;
  }
  return largest;
}

function readOmitted(reader: BitReader, base: Quat): number {
  return reader.flag() ? reader.bits(2) : largestOf(base);
}

/**
 * Three changes share one width. Things slide over floors and turn about the vertical, so the
 * middle one is often the only zero, or the only one that is not.
 */
function writeTriple(writer: BitWriter, change: Triple): void {
  const x = change[0], y = change[1], z = change[2];
  const width = widthOf(Math.max(zigzag(x), zigzag(y), zigzag(z)));
  writer.width(width);
  if (width === 0) return;

  const hasOuter = !writer.flag(y !== 0) || writer.flag(x !== 0 || z !== 0);
  if (y !== 0) writer.bits(zigzag(y), width);
  if (!hasOuter) return;
  writer.bits(zigzag(x), width);
  writer.bits(zigzag(z), width);
}

function readTriple(reader: BitReader): Triple {
  const width = reader.width();
  if (width === 0) return [0, 0, 0];

  const next = () => unzigzag(reader.bits(width));
  const hasMiddle = reader.flag(), hasOuter = !hasMiddle || reader.flag();
  const y = hasMiddle ? next() : 0;
  return hasOuter ? [next(), y, next()] : [0, y, 0];
}
