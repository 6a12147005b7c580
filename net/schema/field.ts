import type { BitReader, BitWriter } from "../wire/bits.ts";
import type { Drift } from "./drift.ts";

/**
 * The type of one value, and how it travels. Make them with the functions on `field`; the members
 * here are for the kit.
 *
 * A value is always written as its difference from a *base* that both sides hold: the row before
 * the change, the sample last acknowledged, the input frame before, or else `initial`.
 */
export interface Field<T> {
  /** Two peers whose signatures match read each other's bytes alike. */
  readonly signature: string;
  /** Zero, or whatever is nearest to it. */
  readonly initial: T;
  /** Checks a value, and returns a copy rounded as it will arrive. `key` names it in the error. */
  accept(value: unknown, key: string): T;
  /** Compares two accepted values. */
  equal(a: T, b: T): boolean;
  /** @internal Writes an accepted value. */
  write(writer: BitWriter, value: T, base: T): void;
  /** @internal Reads a value that `accept` would have let through, or throws. */
  read(reader: BitReader, base: T): T;
  /** @internal A shorter way for a stream to send it while it is moving. */
  readonly drift?: Drift<T>;
  /**
   * @internal An accepted value as a save has it, if that is not the value itself. `exact` is what
   * `accept` was given, where that was kept.
   */
  save?(value: T, exact?: T): unknown;
  /** @internal Reads an untrusted value from a save, if `accept` will not do, or throws. */
  load?(saved: unknown, key: string, loading: Loading): T;
}

/** Named fields: a table's row, a request's arguments, an event. */
export type Fields = { readonly [name: string]: Field<unknown> };

/** The type that a field holds. */
export type Value<F> = F extends Field<infer T> ? T : never;

/** The object that named fields describe. */
export type Values<S extends Fields> = { readonly [Name in keyof S]: Value<S[Name]> };

/** One field for each key of `T`: a schema written to fit a type that is already declared. */
export type FieldsOf<T> = { readonly [Name in keyof T]-?: Field<T[Name]> };

/** How a saved value is read. */
export interface Loading {
  /** Whether to leave numbers as they were saved, and not round them as they travel. */
  readonly isExact: boolean;
  /** Told the path of each saved field that the schema lacks. */
  undeclared(path: string): void;
}

export function saveValue<T>(field: Field<T>, value: T, exact?: T): unknown {
  return field.save ? field.save(value, exact) : value;
}

export function loadValue<T>(field: Field<T>, saved: unknown, key: string, loading: Loading): T {
  return field.load ? field.load(saved, key, loading) : field.accept(saved, key);
}
