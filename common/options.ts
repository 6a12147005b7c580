import { describe, RopekitError } from "./errors.ts";

/** Checks one value and returns a copy or its default. `key` is its path, for the error. */
export type Rule<T> = (value: unknown, key: string) => T;

/** One rule for each key of `T`. */
export type Rules<T> = { readonly [K in keyof T]-?: Rule<T[K]> };

/** The error for a value that is not what `key` takes. */
export function invalid(key: string, expected: string, value: unknown): RopekitError {
  return new RopekitError("invalid-value", `${key} must be ${expected}; got ${describe(value)}.`);
}

/**
 * Checks an options object against its rules and fills in the defaults. An unknown key or a wrong
 * value throws, and the message names it as `where.key`.
 */
export function readOptions<T>(where: string, rules: Rules<T>, given: unknown = {}): T {
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    throw invalid(where, "an object", given);
  }

  for (const key of Object.keys(given)) {
    if (Object.hasOwn(rules, key)) continue;
    const known = Object.keys(rules).join(", ") || "none";
    throw new RopekitError(
      "invalid-value",
      `${where} has no key ${describe(key)}. Its keys are: ${known}.`,
    );
  }

  const checked = {} as T;
  for (const key in rules) checked[key] = rules[key](Reflect.get(given, key), `${where}.${key}`);
  return checked;
}
