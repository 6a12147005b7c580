import { type Id, invalid, rule, wrapAngle } from "../../common/mod.ts";
import { widthOf } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import { numberDrift } from "./drift.ts";
import type { Field } from "./field.ts";

/** The largest id, and the largest count of steps in any number. */
export const MAX_STEPS = 2 ** 44;

const same = (a: unknown, b: unknown): boolean => a === b;

/** True or false. */
export function boolean(): Field<boolean> {
  return {
    signature: "boolean",
    initial: false,
    accept: rule.boolean(),
    equal: same,
    write: (writer, value) => void writer.flag(value),
    read: (reader) => reader.flag(),
  };
}

/** A whole number. By default, one that fits 32 signed bits. */
export function integer(range: { min?: number; max?: number } = {}): Field<number> {
  const { min = -(2 ** 31), max = 2 ** 31 - 1 } = range;
  return stepped("integer", { min, max, step: 1 }, rule.number({ min, max, integer: true }));
}

/** A number from `min` to `max` (±1,000,000 by default), rounded to a multiple of `step`. */
export function number(range: { step: number; min?: number; max?: number }): Field<number> {
  const { step, min = -rule.WORLD_LIMIT, max = rule.WORLD_LIMIT } = range;
  return stepped("number", { min, max, step }, rule.number({ min, max }));
}

/** An angle in radians, wrapped to ±π and rounded to one of `2 ** bits` directions. */
export function angle(bits = 12): Field<number> {
  rule.number({ min: 2, max: 24, integer: true })(bits, "field.angle(bits)");
  const turn = 2 ** bits, step = 2 * Math.PI / turn;
  const wrap = (steps: number) => steps - turn * Math.floor(steps / turn + 0.5);
  const check = rule.number({ min: -1e9, max: 1e9, unit: "rad" });
  const round = (value: number) => wrap(Math.round(wrapAngle(value) / step)) * step + 0;
  return {
    signature: `angle(${bits})`,
    initial: 0,
    accept: (value, key) => round(check(value, key)),
    ...savedExactly(check, round),
    ...counted(
      (a, b) => wrap(Math.round(a / step) - Math.round(b / step)),
      (base, steps) => wrap(Math.round(base / step) + steps) * step + 0,
    ),
  };
}

/** Any finite number, exactly. It costs eight bytes whenever it changes. */
export function float(): Field<number> {
  const view = new DataView(new ArrayBuffer(8));
  return {
    signature: "float",
    initial: 0,
    accept(value, key) {
      if (typeof value === "number" && Number.isFinite(value)) return value + 0;
      throw invalid(key, "a finite number", value);
    },
    equal: same,
    write(writer, value) {
      view.setFloat64(0, value);
      writer.bits(view.getUint32(0), 32);
      writer.bits(view.getUint32(4), 32);
    },
    read(reader) {
      view.setUint32(0, reader.bits(32));
      view.setUint32(4, reader.bits(32));
      const value = view.getFloat64(0);
      if (!Number.isFinite(value)) throw new Malformed("a number is not finite");
      return value + 0;
    },
  };
}

/** An id, such as `field.id<PawnId>()`. It need not name anything that still exists. */
export function id<T extends Id>(): Field<T> {
  const field: Field<number> = { ...integer({ min: 0, max: MAX_STEPS }), signature: "id" };
  // The brand exists for the type checker only.
  return field as Field<T>;
}

/** One of a fixed list of names. The first is the initial value. */
export function choice<const T extends string>(names: readonly T[]): Field<T> {
  rule.list(rule.text({ max: 64 }), { min: 1, max: 4096 })(names, "field.choice(names)");
  const width = widthOf(names.length - 1);
  return {
    signature: `choice${JSON.stringify(names)}`,
    initial: names[0],
    accept: rule.choice(names),
    equal: same,
    write: (writer, value) => writer.bits(names.indexOf(value), width),
    read(reader) {
      const name = names[reader.bits(width)];
      if (name === undefined) throw new Malformed("a choice is not on its list");
      return name;
    },
  };
}

/** Text of at most `maxLength` UTF-16 units. It is never safe as markup. */
export function text(maxLength: number): Field<string> {
  rule.number({ min: 1, max: 65_536, integer: true })(maxLength, "field.text(maxLength)");
  const check = rule.text({ max: maxLength });
  const encoder = new TextEncoder(), decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return {
    signature: `text(${maxLength})`,
    initial: "",
    // Half a surrogate pair does not survive UTF-8, so it is replaced on this side too.
    accept: (value, key) => check(value, key).toWellFormed(),
    equal: same,
    write: (writer, value) => writer.bytes(encoder.encode(value)),
    read(reader) {
      const value = decoder.decode(reader.bytes(maxLength * 3));
      if (value.length > maxLength) throw new Malformed("a text is too long");
      return value;
    },
    // A decoder may take a byte order mark off the front of text, so such a text is saved as bytes.
    save: (value) => value.startsWith("\ufeff") ? encoder.encode(value) : value,
    load: (saved, key) => check(saved instanceof Uint8Array ? decoder.decode(saved) : saved, key),
  };
}

/** The part of a number's field that keeps it in a save as it was before rounding. */
function savedExactly(
  check: (value: unknown, key: string) => number,
  round: (value: number) => number,
): Pick<Field<number>, "save" | "load"> {
  return {
    save: (value, exact) => exact ?? value,
    load: (saved, key, { isExact }) => isExact ? check(saved, key) : round(check(saved, key)),
  };
}

/** The part of a number's field that sends it as the steps `between` its base and it. */
function counted(
  between: (a: number, b: number) => number,
  add: (base: number, steps: number) => number,
): Pick<Field<number>, "equal" | "write" | "read" | "drift"> {
  return {
    equal: same,
    write: (writer, value, base) => writer.signed(between(value, base)),
    read: (reader, base) => add(base, reader.signed()),
    drift: numberDrift(between, add),
  };
}

/** A number that travels as a count of steps. */
function stepped(
  kind: string,
  { min, max, step }: { min: number; max: number; step: number },
  check: (value: unknown, key: string) => number,
): Field<number> {
  rule.number({ min: 1e-9, max: 1e9 })(step, `field.${kind}.step`);
  rule.number({ min: -MAX_STEPS * step, max })(min, `field.${kind}.min`);
  rule.number({ min, max: MAX_STEPS * step })(max, `field.${kind}.max`);

  // Dividing by steps per unit keeps decimal steps exact: 3 / 10 is 0.3, and 3 * 0.1 is not.
  const perUnit = 1 / step;
  const lowest = Math.round(min * perUnit), highest = Math.round(max * perUnit);
  const toSteps = (value: number) =>
    Math.max(lowest, Math.min(highest, Math.round(value * perUnit)));
  const fromSteps = (steps: number) => Math.max(min, Math.min(max, steps / perUnit)) + 0;

  return {
    signature: `${kind}(${min},${max},${step})`,
    initial: fromSteps(toSteps(0)),
    accept: (value, key) => fromSteps(toSteps(check(value, key))),
    ...savedExactly(check, (value) => fromSteps(toSteps(value))),
    ...counted((a, b) => toSteps(a) - toSteps(b), (base, change) => {
      const steps = toSteps(base) + change;
      if (steps < lowest || steps > highest) throw new Malformed("a number is out of range");
      return fromSteps(steps);
    }),
  };
}
