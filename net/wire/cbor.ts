import { Encoder } from "npm:cbor-x@1.6.9/index-no-eval";
import { Malformed, TooManyValues } from "./malformed.ts";

/** How deeply lists and objects may nest. */
export const MAX_DEPTH = 16;

/** How deeply an item may nest, and how many values it may hold in all. */
export interface CborLimits {
  readonly depth: number;
  readonly values: number;
}

/** A message's size bounds its values well enough. */
const MESSAGE_LIMITS: CborLimits = { depth: MAX_DEPTH, values: Infinity };

let encoder: Encoder | undefined;

/** Set up to write plain CBOR with no tags, which any decoder can read. */
function codec(): Encoder {
  return encoder ??= new Encoder({
    useRecords: false,
    tagUint8Array: false,
    variableMapSize: true,
  });
}

export function encodeCbor(value: unknown): Uint8Array {
  // The encoder reuses its buffer.
  return new Uint8Array(codec().encode(value));
}

/** Decodes untrusted bytes. Tags, indefinite lengths, deep nesting and NaN are `Malformed`. */
export function decodeCbor(bytes: Uint8Array, limits = MESSAGE_LIMITS): unknown {
  try {
    checkCbor(bytes, limits);
    // The decoder keeps a property on its input, and returns views into it.
    return codec().decode(bytes.slice());
  } catch (error) {
    throw error instanceof Malformed ? error : new Malformed("it is not CBOR");
  }
}

/** Throws unless the bytes are one item that is safe to decode. */
export function checkCbor(bytes: Uint8Array, { depth, values }: CborLimits): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const end = skipItem(view, 0, depth, { values, left: values });
  if (end !== bytes.length) throw new Malformed("it has bytes left over");
}

/** Walks one item without building it, and returns where it ends. `depth` is what is left of it. */
function skipItem(
  view: DataView,
  start: number,
  depth: number,
  budget: { readonly values: number; left: number },
): number {
  const head = view.getUint8(start);
  const major = head >> 5, minor = head & 31;

  if (major === 7) {
    if (minor >= 20 && minor <= 23) return start + 1;
    if (minor === 26 && Number.isFinite(view.getFloat32(start + 1))) return start + 5;
    if (minor === 27 && Number.isFinite(view.getFloat64(start + 1))) return start + 9;
  }
  if (major >= 6 || minor > 26) throw new Malformed("it holds a kind of value that is not allowed");

  const size = minor < 24 ? 0 : 1 << (minor - 24);
  let argument = minor < 24 ? minor : 0;
  for (let index = 1; index <= size; index++) {
    argument = argument * 256 + view.getUint8(start + index);
  }

  let end = start + 1 + size;
  if (major <= 1) return end;
  if (major <= 3) return end + argument;

  if (depth === 0) throw new Malformed("it nests too deeply");
  for (let entry = 0; entry < argument; entry++) {
    if (--budget.left < 0) throw new TooManyValues(`it holds over ${budget.values} values`);
    if (major === 5) {
      if (view.getUint8(end) >> 5 !== 3) throw new Malformed("a key is not text");
      end = skipItem(view, end, depth - 1, budget);
    }
    end = skipItem(view, end, depth - 1, budget);
  }
  return end;
}
