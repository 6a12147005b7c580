import { sha256 } from "../hash.ts";

function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** What a player shows to be recognised after a page reload. */
export function newSecret(): string {
  return toHex(crypto.getRandomValues(new Uint8Array(16)));
}

/** The other players are given this, not the secret. */
export function hashSecret(secret: string): string {
  return toHex(sha256(new TextEncoder().encode(secret)).subarray(0, 16));
}
