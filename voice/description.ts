// What two players tell each other to make a connection. It is not SDP: each side takes the few
// values that matter out of its own, and writes the other's from a template. So a description is
// small enough to ride in an input frame, and no peer can ask for video, a data channel or a
// higher bit rate.

import { field, type Fields } from "../net/mod.ts";

/** What one player sends another at most, in bits a second, without packet headers. */
const BIT_RATE = 24_000;

/** With names of 64 characters, a description is still under 500 bytes. */
export const CANDIDATES_AT_ONCE = 4;

const CANDIDATE_TYPES = ["host", "srflx", "relay"] as const;

/** An address at which a peer may be reached over UDP. */
export interface Candidate {
  readonly type: typeof CANDIDATE_TYPES[number];
  readonly address: string;
  readonly port: number;
  readonly priority: number;
}

/** One side of a connection, with some of its candidates. */
export interface Description {
  readonly iceUser: string;
  readonly icePassword: string;
  /** The SHA-256 of its certificate. */
  readonly fingerprint: Uint8Array;
  /** The payload type that stands for Opus. */
  readonly payload: number;
  readonly candidates: readonly Candidate[];
}

export function descriptionFields() {
  const candidate = field.object({
    type: field.choice(CANDIDATE_TYPES),
    address: field.text(64),
    port: field.integer({ min: 1, max: 65_535 }),
    priority: field.integer({ min: 1, max: 2 ** 31 - 1 }),
  });
  return {
    iceUser: field.text(64),
    icePassword: field.text(64),
    fingerprint: field.bytes(32),
    payload: field.integer({ min: 96, max: 127 }),
    candidates: field.list(candidate, CANDIDATES_AT_ONCE),
  } satisfies Fields;
}

/** Whether each text is one word of the kind that its place in the SDP takes. */
export function isWellFormed(description: Description): boolean {
  const { iceUser, icePassword, fingerprint, candidates } = description;
  return /^[\w+/]{4,}$/.test(iceUser) && /^[\w+/]{22,}$/.test(icePassword) &&
    fingerprint.length === 32 && candidates.every(({ address }) => /^[\w.:-]+$/.test(address));
}

/** Reads this browser's own offer or answer. */
export function readSdp(sdp: string): Omit<Description, "candidates"> {
  function find(pattern: RegExp): string {
    const found = sdp.match(pattern);
    if (!found) throw new Error(`The browser's description has no ${pattern.source}.`);
    return found[1];
  }

  const digits = find(/a=fingerprint:sha-256 (\S+)/i).split(":");
  return {
    iceUser: find(/a=ice-ufrag:(\S+)/),
    icePassword: find(/a=ice-pwd:(\S+)/),
    fingerprint: Uint8Array.from(digits, (pair) => parseInt(pair, 16)),
    payload: Number(find(/a=rtpmap:(\d+) opus\//i)),
  };
}

/** The other side's offer or answer. `mid` names the audio section. */
export function writeSdp(type: "offer" | "answer", description: Description, mid: string): string {
  const { iceUser, icePassword, fingerprint, payload } = description;
  const digits = Array.from(fingerprint, (byte) => byte.toString(16).padStart(2, "0"));

  return [
    "v=0",
    "o=- 1 1 IN IP4 0.0.0.0",
    "s=-",
    "t=0 0",
    `a=group:BUNDLE ${mid}`,
    `m=audio 9 UDP/TLS/RTP/SAVPF ${payload}`,
    "c=IN IP4 0.0.0.0",
    `a=mid:${mid}`,
    "a=sendrecv",
    "a=rtcp-mux",
    "a=ice-options:trickle",
    `a=ice-ufrag:${iceUser}`,
    `a=ice-pwd:${icePassword}`,
    `a=fingerprint:sha-256 ${digits.join(":").toUpperCase()}`,
    `a=setup:${type === "offer" ? "actpass" : "active"}`,
    `a=rtpmap:${payload} opus/48000/2`,
    // These bind what this side sends. With DTX, silence costs a few packets a second.
    `a=fmtp:${payload} maxaveragebitrate=${BIT_RATE};usedtx=1;useinbandfec=1`,
    "",
  ].join("\r\n");
}

/** Reads one of this browser's own candidates. Those over TCP are of no use between browsers. */
export function readCandidate(line: string): Candidate | undefined {
  const found = line.match(/^candidate:\S+ 1 udp (\d+) (\S+) (\d+) typ (\w+)/i);
  const type = CANDIDATE_TYPES.find((known) => known === found?.[4]);
  if (!found || !type) return undefined;
  return { type, address: found[2], port: Number(found[3]), priority: Number(found[1]) };
}

export function writeCandidate(candidate: Candidate, foundation: number): string {
  const { type, address, port, priority } = candidate;
  // The grammar wants the address behind a NAT or a TURN server, which is nobody else's business.
  const related = type === "host" ? "" : " raddr 0.0.0.0 rport 0";
  return `candidate:${foundation} 1 udp ${priority} ${address} ${port} typ ${type}${related}`;
}
