import { describe, invalid, readOptions, type Rule, rule } from "../../common/mod.ts";
import type { BitReader, BitWriter } from "../wire/bits.ts";
import type { Drift } from "./drift.ts";
import { type Field, type Fields, loadValue, saveValue, type Values } from "./field.ts";
import { choice } from "./scalars.ts";

type Bag = Readonly<Record<string, unknown>>;

/** Writes one bit for an unchanged value. */
export function writeChange<T>(writer: BitWriter, field: Field<T>, value: T, base: T): void {
  if (writer.flag(value !== base && !field.equal(value, base))) field.write(writer, value, base);
}

export function readChange<T>(reader: BitReader, field: Field<T>, base: T): T {
  return reader.flag() ? field.read(reader, base) : base;
}

/** Throws unless `value` was made by one of the functions on `field`. */
export function checkField<T>(value: Field<T>, key: string): Field<T> {
  return rule.instance<Field<T>>("a field, such as field.integer()", ["accept", "read"])(
    value,
    key,
  );
}

function checkBag(saved: unknown, key: string): Bag {
  const isPlain = typeof saved === "object" && saved !== null &&
    Object.getPrototypeOf(saved) === Object.prototype;
  if (isPlain) return saved as Bag;
  throw invalid(key, "an object", saved);
}

/** An object with these fields. A field that has not changed costs one bit. */
export function object<const S extends Fields>(fields: S): Field<Values<S>> {
  const entries = Object.entries(rule.record((value) => value)(fields, "A schema")).map(
    ([name]) => [name, checkField(fields[name], `The schema's ${describe(name)}`)] as const,
  );
  const rules: Record<string, Rule<unknown>> = {};
  for (const [name, field] of entries) rules[name] = (value, key) => field.accept(value, key);

  const names = entries.map(([name]) => name), members = entries.map(([, field]) => field);

  /** Runs for every moving thing on every tick, so it leaves naming a fault to `readOptions`. */
  function acceptQuickly(value: unknown, key: string): Bag | undefined {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
    for (const name in value) if (!names.includes(name)) return undefined;

    const accepted: Record<string, unknown> = {};
    try {
      for (let index = 0; index < names.length; index++) {
        accepted[names[index]] = members[index].accept((value as Bag)[names[index]], key);
      }
    } catch {
      return undefined;
    }
    return accepted;
  }

  const bag: Field<Bag> = {
    signature: `{${entries.map(([name, field]) => `${name}:${field.signature}`).join()}}`,
    initial: Object.freeze(
      Object.fromEntries(entries.map(([name, { initial }]) => [name, initial])),
    ),
    accept: (value, key) => acceptQuickly(value, key) ?? readOptions(key, rules, value),
    equal(a, b) {
      for (let index = 0; a !== b && index < names.length; index++) {
        if (!members[index].equal(a[names[index]], b[names[index]])) return false;
      }
      return true;
    },
    write(writer, value, base) {
      for (let index = 0; index < names.length; index++) {
        writeChange(writer, members[index], value[names[index]], base[names[index]]);
      }
    },
    read(reader, base) {
      const value: Record<string, unknown> = {};
      for (let index = 0; index < names.length; index++) {
        value[names[index]] = readChange(reader, members[index], base[names[index]]);
      }
      return value;
    },
    drift: objectDrift(names, members),
    save(value, exact) {
      const saved: Record<string, unknown> = {};
      for (const [name, field] of entries) {
        saved[name] = saveValue(field, value[name], exact?.[name]);
      }
      return saved;
    },
    load(saved, key, loading) {
      const given = checkBag(saved, key), value: Record<string, unknown> = {};
      for (const name in given) {
        if (!Object.hasOwn(rules, name)) loading.undeclared(`${key}.${name}`);
      }
      for (const [name, field] of entries) {
        value[name] = Object.hasOwn(given, name)
          ? loadValue(field, given[name], `${key}.${name}`, loading)
          : field.initial;
      }
      return value;
    },
  };
  // Built key by key from `fields`, which is more than the type checker can follow.
  return bag as Field<Values<S>>;
}

/** The members that were moving drift on. The others seldom change, so one flag says if any has. */
function objectDrift(names: readonly string[], members: readonly Field<unknown>[]): Drift<Bag> {
  const drifts = members.map(({ drift }) => drift);
  const hasMoved = (index: number, base: unknown, earlier: unknown) =>
    base !== earlier && drifts[index]?.moved(base, earlier) === true;

  return {
    moved: (base, earlier) =>
      names.some((name, index) => hasMoved(index, base[name], earlier[name])),
    write(writer, value, base, earlier, ratio) {
      const steady: number[] = [];
      let isChanged = false;
      for (let index = 0; index < names.length; index++) {
        const name = names[index], now = value[name], then = base[name], before = earlier[name];
        if (hasMoved(index, then, before)) {
          drifts[index]!.write(writer, now, then, before, ratio);
        } else {
          steady.push(index);
          isChanged ||= now !== then && !members[index].equal(now, then);
        }
      }

      if (steady.length === 0 || !writer.flag(isChanged)) return;
      for (const index of steady) {
        writeChange(writer, members[index], value[names[index]], base[names[index]]);
      }
    },
    read(reader, base, earlier, ratio) {
      const value: Record<string, unknown> = {};
      const steady: number[] = [];
      names.forEach((name, index) => {
        value[name] = base[name];
        if (!hasMoved(index, base[name], earlier[name])) steady.push(index);
        else value[name] = drifts[index]!.read(reader, base[name], earlier[name], ratio);
      });

      if (steady.length === 0 || !reader.flag()) return value;
      for (const index of steady) {
        value[names[index]] = readChange(reader, members[index], base[names[index]]);
      }
      return value;
    },
  };
}

/** A value, or `null`. A missing key counts as `null`. */
export function nullable<T>(inner: Field<T>): Field<T | null> {
  checkField(inner, "field.nullable(inner)");
  return {
    signature: `${inner.signature}?`,
    initial: null,
    accept: (value, key) => value === null || value === undefined ? null : inner.accept(value, key),
    equal: (a, b) => a === null || b === null ? a === b : inner.equal(a, b),
    write(writer, value, base) {
      writer.flag(value !== null);
      if (value !== null) inner.write(writer, value, base ?? inner.initial);
    },
    read: (reader, base) => reader.flag() ? inner.read(reader, base ?? inner.initial) : null,
    save: (value, exact) => value === null ? null : saveValue(inner, value, exact ?? undefined),
    load: (saved, key, loading) =>
      saved === null || saved === undefined ? null : loadValue(inner, saved, key, loading),
  };
}

/**
 * Up to `maxLength` values. Each is sent as its change from the entry that was in its place, or
 * else from the entry before it, so the points of a curve are cheap.
 */
export function list<T>(item: Field<T>, maxLength: number): Field<readonly T[]> {
  checkField(item, "field.list(item)");
  rule.number({ min: 1, max: 65_536, integer: true })(maxLength, "field.list(maxLength)");
  const baseAt = (index: number, value: readonly T[], base: readonly T[]) =>
    index < base.length ? base[index] : index > 0 ? value[index - 1] : item.initial;

  return {
    signature: `${item.signature}[${maxLength}]`,
    initial: Object.freeze([]),
    accept: rule.list((value, key) => item.accept(value, key), { max: maxLength }),
    equal: (a, b) =>
      a.length === b.length && a.every((entry, index) => item.equal(entry, b[index])),
    write(writer, value, base) {
      if (writer.flag(value.length !== base.length)) writer.count(value.length);
      value.forEach((entry, index) => writeChange(writer, item, entry, baseAt(index, value, base)));
    },
    read(reader, base) {
      const length = reader.flag() ? reader.count(maxLength) : base.length;
      const value: T[] = [];
      while (value.length < length) {
        value.push(readChange(reader, item, baseAt(value.length, value, base)));
      }
      return value;
    },
    save: (value, exact) => value.map((entry, index) => saveValue(item, entry, exact?.[index])),
    // Every entry has the list's own path, which is how a game names a field to discard.
    load: (saved, key, loading) =>
      rule.list((entry) => loadValue(item, entry, key, loading), { max: maxLength })(saved, key),
  };
}

/** What `field.union` holds: one of its variants, told apart by `kind`. */
export type Variant<Kinds extends Readonly<Record<string, Fields>>> = {
  [Kind in keyof Kinds]: { readonly kind: Kind } & Values<Kinds[Kind]>;
}[keyof Kinds];

/** One of several objects: `union({ ball: { radius }, box: { size } })`. The first is initial. */
export function union<const Kinds extends Readonly<Record<string, Fields>>>(
  kinds: Kinds,
): Field<Variant<Kinds>> {
  const tag = choice(Object.keys(kinds));
  const variants = new Map<unknown, Field<Bag>>(
    Object.entries(kinds).map(([kind, fields]) => [kind, object(fields)]),
  );
  const baseFor = (kind: unknown, base: Bag) =>
    base.kind === kind ? base : variants.get(kind)!.initial;

  const bag: Field<Bag> = {
    signature: `${tag.signature}<${[...variants.values()].map((field) => field.signature)}>`,
    initial: Object.freeze({ kind: tag.initial, ...variants.get(tag.initial)!.initial }),
    accept(value, key) {
      if (typeof value !== "object" || value === null) throw invalid(key, "an object", value);
      const { kind, ...rest } = value as Bag;
      return { kind, ...variants.get(tag.accept(kind, `${key}.kind`))!.accept(rest, key) };
    },
    equal: (a, b) => a.kind === b.kind && variants.get(a.kind)!.equal(a, b),
    write(writer, value, base) {
      tag.write(writer, String(value.kind), tag.initial);
      variants.get(value.kind)!.write(writer, value, baseFor(value.kind, base));
    },
    read(reader, base) {
      const kind = tag.read(reader, tag.initial);
      return { kind, ...variants.get(kind)!.read(reader, baseFor(kind, base)) };
    },
    save(value, exact) {
      return Object.assign(
        { kind: value.kind },
        saveValue(variants.get(value.kind)!, value, exact),
      );
    },
    load(saved, key, loading) {
      const { kind, ...rest } = checkBag(saved, key);
      const variant = variants.get(tag.accept(kind, `${key}.kind`))!;
      return { kind, ...loadValue(variant, rest, key, loading) };
    },
  };
  // Built variant by variant from `kinds`, as in `object`.
  return bag as Field<Variant<Kinds>>;
}
