// The rules that `readOptions` takes. A rule without a default makes its key required.

import { describe, RopekitError } from "./errors.ts";
import { invalid, readOptions, type Rule, type Rules } from "./options.ts";
import * as quat from "./rotation.ts";
import type { Quat } from "./rotation.ts";
import * as vec from "./vector.ts";
import type { Vec3 } from "./vector.ts";

/** How far from the origin, in metres, a coordinate may lie. */
export const WORLD_LIMIT = 1_000_000;

/** What a number may be. */
export interface NumberRange {
  /** The least allowed. */
  min: number;
  /** The most allowed. */
  max: number;
  /** For the error, such as `"m/s"`. */
  unit?: string;
  /** Whether it must be whole. Default false. */
  integer?: boolean;
  /** What a missing value becomes. Without one, the key is required. */
  default?: number;
}

/** A number within a range. */
export function number(range: NumberRange): Rule<number> {
  const { min, max, unit, integer } = range;
  return (value = range.default, key) => {
    const fits = typeof value === "number" && value >= min && value <= max;
    if (fits && (!integer || Number.isInteger(value))) return value;
    const kind = integer ? "a whole number" : "a number";
    throw invalid(key, `${kind} from ${min} to ${max}${unit ? ` ${unit}` : ""}`, value);
  };
}

/** True or false. Without a `fallback`, the key is required. */
export function boolean(fallback?: boolean): Rule<boolean> {
  return (value = fallback, key) => {
    if (typeof value === "boolean") return value;
    throw invalid(key, "true or false", value);
  };
}

/** One of a list of names. Without a `fallback`, the key is required. */
export function choice<const T extends string>(choices: readonly T[], fallback?: T): Rule<T> {
  return (value = fallback, key) => {
    const chosen = choices.find((choice) => choice === value);
    if (chosen !== undefined) return chosen;
    throw invalid(key, `one of ${choices.map(describe).join(", ")}`, value);
  };
}

/** Text of `min` to `max` characters. Without a `default`, the key is required. */
export function text(range: { min?: number; max: number; default?: string }): Rule<string> {
  const { min = 0, max } = range;
  return (value = range.default, key) => {
    if (typeof value === "string" && value.length >= min && value.length <= max) return value;
    throw invalid(key, `text of ${min} to ${max} characters`, value);
  };
}

/** A vector whose coordinates lie within `±limit`. */
export function vector(range: { unit?: string; limit?: number; default?: Vec3 } = {}): Rule<Vec3> {
  const { unit, limit = WORLD_LIMIT } = range;
  const coordinate = number({ min: -limit, max: limit, unit });
  return (value = range.default, key) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      throw invalid(key, "a vector { x, y, z }", value);
    }
    const { x, y, z } = value as Partial<Vec3>;
    return vec.of(coordinate(x, `${key}.x`), coordinate(y, `${key}.y`), coordinate(z, `${key}.z`));
  };
}

/** A quaternion, made unit length. It defaults to no turn. */
export function rotation(): Rule<Quat> {
  return (value = quat.IDENTITY, key) => {
    if (quat.isFinite(value) && quat.dot(value, value) > 1e-12) return quat.normalize(value);
    throw invalid(key, "a rotation { x, y, z, w } that is finite and not all zero", value);
  };
}

/** An id. Whether it still names anything is for its owner to say. */
export function id<T extends number>(): Rule<T> {
  return (value, key) => {
    if (typeof value === "number" && Number.isSafeInteger(value) && value >= 0) return value as T;
    throw invalid(key, "an id", value);
  };
}

/** A function. Only that much can be checked; its signature is taken on trust. */
export function callback<T extends (...args: never[]) => unknown>(fallback?: T): Rule<T> {
  return (value = fallback, key) => {
    if (typeof value === "function") return value as T;
    throw invalid(key, "a function", value);
  };
}

/** An object with behaviour, recognised by its methods and kept by reference. */
export function instance<T>(what: string, methods: readonly (keyof T & string)[]): Rule<T> {
  return (value, key) => {
    const fits = typeof value === "object" && value !== null &&
      methods.every((name) => typeof Reflect.get(value, name) === "function");
    if (fits) return value as T;
    throw invalid(
      key,
      value instanceof Promise ? `${what}, with its promise awaited` : what,
      value,
    );
  };
}

/** Lets a key be left out, and then gives `undefined`. */
export function optional<T>(inner: Rule<T>): Rule<T | undefined> {
  return (value, key) => value === undefined ? undefined : inner(value, key);
}

/** `null` stands for "none", and is the default. Unlike `undefined`, it survives JSON. */
export function nullable<T>(inner: Rule<T>): Rule<T | null> {
  return (value = null, key) => value === null ? null : inner(value, key);
}

/** A nested group of options. Left out, it has the defaults of its rules. */
export function object<T>(rules: Rules<T>): Rule<T> {
  return (value, key) => readOptions(key, rules, value);
}

/** A list of `min` to `max` entries. It defaults to an empty one. */
export function list<T>(item: Rule<T>, range: { min?: number; max: number }): Rule<T[]> {
  const { min = 0, max } = range;
  return (value = [], key) => {
    if (!Array.isArray(value) || value.length < min || value.length > max) {
      throw invalid(key, `a list of ${min} to ${max} entries`, value);
    }
    return Array.from(value, (entry, index) => item(entry, `${key}[${index}]`));
  };
}

/** An object whose keys are names that the game chose. The result has no prototype. */
export function record<T>(item: Rule<T>): Rule<Record<string, T>> {
  return (value = {}, key) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      throw invalid(key, "an object of named entries", value);
    }
    const checked: Record<string, T> = Object.create(null);
    for (const [name, entry] of Object.entries(value)) {
      if (name.length === 0 || name.length > 64) {
        throw new RopekitError("invalid-value", `Names in ${key} must have 1 to 64 characters.`);
      }
      checked[name] = item(entry, `${key}.${name}`);
    }
    return checked;
  };
}
