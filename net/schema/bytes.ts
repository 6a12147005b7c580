import { invalid, RopekitError, rule } from "../../common/mod.ts";
import type { Field } from "./field.ts";

/** A `Uint8Array` of at most `maxBytes`, from 1 to 1,048,576. It is sent whole whenever it changes. */
export function bytes(maxBytes: number): Field<Uint8Array> {
  rule.number({ min: 1, max: 1 << 20, integer: true })(maxBytes, "field.bytes(maxBytes)");

  // A typed array cannot be frozen. Compared with a private copy, one that a game edits in place and
  // writes back still counts as a change.
  const originals = new WeakMap<Uint8Array, Uint8Array>();
  const originalOf = (value: Uint8Array) => originals.get(value) ?? value;
  function lend(original: Uint8Array): Uint8Array {
    const copy = original.slice();
    originals.set(copy, original);
    return copy;
  }

  return {
    signature: `bytes(${maxBytes})`,
    initial: new Uint8Array(),
    accept(value, key) {
      if (!(value instanceof Uint8Array)) throw invalid(key, "a Uint8Array", value);
      if (value.length <= maxBytes) return lend(new Uint8Array(value));
      throw new RopekitError(
        "limit",
        `${key} has ${value.length} bytes; its limit is ${maxBytes}.`,
      );
    },
    equal(a, b) {
      const first = originalOf(a), second = originalOf(b);
      return first.length === second.length && first.every((byte, index) => byte === second[index]);
    },
    write: (writer, value) => writer.bytes(originalOf(value)),
    read: (reader) => lend(reader.bytes(maxBytes)),
    save: originalOf,
  };
}
