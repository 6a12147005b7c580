import { invalid, RopekitError, type Rule, rule } from "../../common/mod.ts";
import { decodeCbor, encodeCbor, MAX_DEPTH } from "../wire/cbor.ts";
import { Malformed } from "../wire/malformed.ts";
import type { Field } from "./field.ts";

/** What JSON can hold. */
export type Data = null | boolean | number | string | readonly Data[] | {
  readonly [key: string]: Data;
};

/** Copies plain data, leaving out keys that are `undefined`. Anything else throws. */
export function plainData(value: unknown, key: string, depth = 0): Data {
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "string") return asItArrives(value);
  if (typeof value === "number" && Number.isFinite(value)) return value + 0;

  if (typeof value === "object" && depth < MAX_DEPTH) {
    if (Array.isArray(value)) {
      return Array.from(value, (entry, index) => plainData(entry, `${key}[${index}]`, depth + 1));
    }
    const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(value));
    if (isPlain && !Object.hasOwn(value, "__proto__")) {
      const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
      return Object.fromEntries(
        entries.map((
          [name, entry],
        ) => [asItArrives(name), plainData(entry, `${key}.${name}`, depth + 1)]),
      );
    }
  }
  throw invalid(key, `plain data that JSON could hold, at most ${MAX_DEPTH} levels deep`, value);
}

/** Half a surrogate pair does not survive CBOR, and nor does a leading byte order mark. */
function asItArrives(text: string): string {
  return text.toWellFormed().replace(/^\ufeff+/, "");
}

/** Free-form plain data of at most `maxBytes` as CBOR. It is sent whole whenever it changes. */
export function data(maxBytes: number): Field<Data> {
  return checked<Data>(maxBytes, null, plainData);
}

/** Like `data`, for values that `check` accepts. It runs on both the sender and the receiver. */
export function checked<T>(maxBytes: number, initial: T, check: Rule<T>): Field<T> {
  rule.number({ min: 1, max: 1 << 20, integer: true })(maxBytes, "field.data(maxBytes)");
  return {
    signature: `data(${maxBytes})`,
    initial,
    accept(value, key) {
      const copy = check(value, key);
      const size = encodeCbor(copy).length;
      if (size <= maxBytes) return copy;
      throw new RopekitError("limit", `${key} takes ${size} bytes; its limit is ${maxBytes}.`);
    },
    equal: (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b),
    write: (writer, value) => writer.bytes(encodeCbor(value)),
    read(reader) {
      const value = decodeCbor(reader.bytes(maxBytes));
      try {
        return this.accept(value, "data");
      } catch {
        throw new Malformed("free-form data fails its check");
      }
    },
  };
}
