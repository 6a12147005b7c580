import { hmac, sha256 } from "../../hash.ts";
import type { PeerId } from "../../transport/transport.ts";
import { codeFromDigest } from "../protocol/codes.ts";
import type { Ticket } from "../protocol/messages.ts";

/** Milliseconds. It keeps anyone from hoarding tickets for codes that other rooms will get later. */
const TICKET_LIFETIME = 3_600_000;

const TOKEN_BYTES = 18;
const PEER_BYTES = 12;

/**
 * Makes and checks secrets. Every public name is derived from a secret, so a server that has lost
 * its memory can still tell an owner from a stranger.
 */
export class Tokens {
  readonly #secret: Uint8Array;
  readonly #randomBytes: (count: number) => Uint8Array;

  /** `secret` is the server's own, and may be empty. */
  constructor(secret: string, randomBytes: (count: number) => Uint8Array) {
    this.#secret = new TextEncoder().encode(secret);
    this.#randomBytes = randomBytes;
  }

  /** 144 random bits, as text. */
  token(): string {
    return base64url(this.#randomBytes(TOKEN_BYTES));
  }

  /** The peer that a session's secret stands for. It does not depend on the server's secret. */
  peerOf(secret: string): PeerId {
    return base64url(sha256(new TextEncoder().encode(secret)).subarray(0, PEER_BYTES));
  }

  /** The code that a room's key stands for. */
  codeOf(key: string): string {
    return codeFromDigest(this.#sign(`code ${key}`));
  }

  /** A ticket for a room as it is now. */
  ticket({ key, epoch, host, members }: Omit<Ticket, "issuedAt" | "seal">, now: number): Ticket {
    const issuedAt = Math.floor(now);
    const digest = this.#sign(`ticket ${key} ${epoch} ${host} ${members.join()} ${issuedAt}`);
    const seal = base64url(digest.subarray(0, TOKEN_BYTES));
    return { key, epoch, host, members, issuedAt, seal };
  }

  /** Whether a server with this secret issued the ticket lately, for the room with this code. */
  honours(ticket: Ticket, code: string, now: number): boolean {
    if (now - ticket.issuedAt > TICKET_LIFETIME) return false;

    // Comparing digests of the two seals keeps the time taken from telling how much was right.
    const given = base64url(this.#sign(ticket.seal));
    const expected = base64url(this.#sign(this.ticket(ticket, ticket.issuedAt).seal));
    return given === expected && this.codeOf(ticket.key) === code;
  }

  #sign(text: string): Uint8Array {
    return hmac(sha256, this.#secret, new TextEncoder().encode(text));
  }
}

/** For a whole number of three-byte groups, which needs no padding. */
function base64url(bytes: Uint8Array): string {
  return btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_");
}
