// A room's save as base64, since a browser's storage holds only text.

import { RopekitError } from "ropekit";

export function saveToText(save: Uint8Array): string {
  return btoa(Array.from(save, (byte) => String.fromCharCode(byte)).join(""));
}

export function saveFromText(text: string): Uint8Array {
  try {
    return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  } catch (cause) {
    throw new RopekitError("bad-save", "What this browser has stored is not a save.", { cause });
  }
}
