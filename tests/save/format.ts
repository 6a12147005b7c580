// The format as docs/saving.md has it, written without the kit's own code.

import { createHash } from "node:crypto";
import { Encoder } from "npm:cbor-x@1.6.9/index-no-eval";

const cbor = new Encoder({ useRecords: false, tagUint8Array: false, variableMapSize: true });

export const bodyOf = (save) => cbor.decode(save.slice(48));

/** A save with a valid header round any body: plain data, or bytes that are taken as they are. */
export function seal(body, version = 1) {
  const encoded = body instanceof Uint8Array ? body : cbor.encode(body);
  const save = new Uint8Array(48 + encoded.length), view = new DataView(save.buffer);
  save.set([...new TextEncoder().encode("ropekit"), 0x89]);
  view.setUint32(8, save.length);
  view.setUint32(44, version);
  save.set(encoded, 48);
  save.set(createHash("sha256").update(save.subarray(44)).digest(), 12);
  return save;
}

export function edited(save, change) {
  const body = bodyOf(save);
  change(body);
  return seal(body);
}
