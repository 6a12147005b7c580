// The bytes of a save: a header that is the same in every version of the format, and a CBOR body.

import { type BadSaveReason, invalid, RopekitError } from "../../common/mod.ts";
import { sha256 } from "../hash.ts";
import { type CborLimits, checkCbor, decodeCbor, encodeCbor } from "../wire/cbor.ts";
import { Malformed, TooManyValues } from "../wire/malformed.ts";

/** Raised when a body that this version writes would be misread by an earlier one. */
export const FORMAT_VERSION = 1;

const MAX_SAVE_BYTES = 64 * 2 ** 20;

/** A value can take one byte in a save and sixty in memory, so size alone is no bound. */
const LIMITS: CborLimits = { depth: 64, values: 4_000_000 };

/** "ropekit", and a byte that does not survive being taken for text. */
const MAGIC = [0x72, 0x6f, 0x70, 0x65, 0x6b, 0x69, 0x74, 0x89];

/** Where each part starts. The checksum is of all that follows it. */
const LENGTH_AT = 8, CHECKSUM_AT = 12, VERSION_AT = 44, BODY_AT = 48;

const VERDICTS: Record<BadSaveReason, string> = {
  "too-large": "The save is too large",
  "not-a-save": "These bytes are not a save",
  "cut-short": "The save is cut short",
  "altered": "The save has been altered",
  "other-game": "The save is of another game",
  "newer-version": "The save is from a newer version",
  "incompatible": "The save does not fit this game",
};

export function badSave(reason: BadSaveReason, detail: string, cause?: unknown): RopekitError {
  return new RopekitError("bad-save", `${VERDICTS[reason]}: ${detail}`, { cause, reason });
}

export function encodeFile(contents: unknown): Uint8Array<ArrayBuffer> {
  const body = encodeCbor(contents), length = BODY_AT + body.length;
  try {
    if (length > MAX_SAVE_BYTES) throw new Malformed(`it takes over ${MAX_SAVE_BYTES} bytes`);
    checkCbor(body, LIMITS);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    throw new RopekitError("limit", `No room could open this save: ${error.message}.`);
  }

  const bytes = new Uint8Array(length), view = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  view.setUint32(LENGTH_AT, length);
  view.setUint32(VERSION_AT, FORMAT_VERSION);
  bytes.set(body, BODY_AT);
  bytes.set(sha256(bytes.subarray(VERSION_AT)), CHECKSUM_AT);
  return bytes;
}

export function decodeFile(bytes: Uint8Array): unknown {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length), { length } = bytes;
  if (length > MAX_SAVE_BYTES) {
    throw badSave("too-large", `it has ${length} bytes, and the limit is ${MAX_SAVE_BYTES}.`);
  }

  const hasMagic = MAGIC.every((byte, index) => index >= length || bytes[index] === byte);
  const isIntact = length >= BODY_AT &&
    sha256(bytes.subarray(VERSION_AT)).every((byte, index) => bytes[CHECKSUM_AT + index] === byte);
  const stated = length >= CHECKSUM_AT ? view.getUint32(LENGTH_AT) : undefined;

  // Asked first, the checksum tells damage to the magic or the length from what it would look like.
  if (!isIntact) {
    if (!hasMagic) throw badSave("not-a-save", "they do not begin as room.save() begins one.");
    if (stated === undefined || length < stated) {
      throw badSave("cut-short", `it has ${length}${stated ? ` of its ${stated}` : ""} bytes.`);
    }
    throw badSave("altered", "its checksum does not match.");
  }
  const version = view.getUint32(VERSION_AT);
  if (!hasMagic || stated !== length || version === 0) {
    throw badSave("altered", "its header is wrong.");
  }
  if (version > FORMAT_VERSION) {
    const formats = `its format is ${version}, and this ropekit reads up to ${FORMAT_VERSION}.`;
    throw badSave("newer-version", formats);
  }

  try {
    return decodeCbor(bytes.subarray(BODY_AT), LIMITS);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    throw badSave(error instanceof TooManyValues ? "too-large" : "altered", `${error.message}.`);
  }
}

/** The rule of the option `restore`. It gives a plain view, since a Buffer's `slice` is no copy. */
export function saveBytes(value: unknown, key: string): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof Uint8Array || value instanceof DataView) {
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  const expected = `the bytes from room.save(), as a Uint8Array or an ArrayBuffer`;
  throw invalid(key, `${expected} (${adviceOn(value)})`, value);
}

function adviceOn(value: unknown): string {
  if (value === null) return "leave it out when there is no save";
  if (typeof value === "string") return "decode text to bytes first";
  if (value instanceof Promise) return "await the promise first";
  if (value instanceof Blob || value instanceof Response) return "await its arrayBuffer() first";
  return ArrayBuffer.isView(value) ? "not another typed array" : "JSON does not keep those";
}
