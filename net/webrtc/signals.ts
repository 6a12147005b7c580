// The text that two sides exchange to make a link: JSON in simple-peer's form.

import type { Signal } from "./simple_peer.ts";

/** A description of one data section is under 1 KB; the rest is room for candidates within it. */
const MAX_SIGNAL_CHARACTERS = 8192;

/** A machine with many interfaces and several TURN servers gathers a few dozen. */
const MAX_CANDIDATES = 128;

/** The text of a signal, or `undefined` for one that the other side has no use for. */
export function writeSignal(signal: Signal): string | undefined {
  if (signal.type === "offer" || signal.type === "answer") return JSON.stringify(signal);
  if (signal.type !== "candidate") return undefined;

  // Firefox ends its candidates with an empty one; node-datachannel writes them as SDP lines.
  const candidate = signal.candidate.candidate.replace(/^a=/, "");
  if (candidate === "") return undefined;
  return JSON.stringify({ ...signal, candidate: { candidate, sdpMid: signal.candidate.sdpMid } });
}

/**
 * Checks the other side's signals: one description, of a data section alone, and a bounded number
 * of candidates. So a peer can neither renegotiate nor make this side receive media.
 */
export class SignalReader {
  /** The other side's TURN allocations so far, each as `"<ip> <port>"`. */
  readonly turnAddresses = new Set<string>();

  #awaited: "offer" | "answer" | undefined;
  #candidates = 0;

  constructor(side: "caller" | "answerer") {
    this.#awaited = side === "caller" ? "answer" : "offer";
  }

  /** The signal, rebuilt from its checked fields, or `undefined` if it is not allowed. */
  read(text: string): Signal | undefined {
    if (text.length > MAX_SIGNAL_CHARACTERS) return undefined;
    const { type, sdp, candidate } = fieldsOf(parse(text));

    if (type === "candidate") return this.#readCandidate(candidate);
    return type === this.#awaited ? this.#readDescription(sdp) : undefined;
  }

  #readDescription(sdp: unknown): Signal | undefined {
    const type = this.#awaited;
    if (type === undefined || typeof sdp !== "string") return undefined;

    const sections = sdp.match(/^\s*m=\S*/gm);
    if (sections?.length !== 1 || sections[0].trim() !== "m=application") return undefined;

    this.#awaited = undefined;
    return { type, sdp };
  }

  #readCandidate(value: unknown): Signal | undefined {
    const { candidate, sdpMid } = fieldsOf(value);
    if (typeof candidate !== "string" || typeof sdpMid !== "string") return undefined;
    if (!/^candidate:[ -~]{1,512}$/.test(candidate) || !/^[\w-]{1,32}$/.test(sdpMid)) {
      return undefined;
    }

    if (++this.#candidates > MAX_CANDIDATES) return undefined;
    const allocation = candidate.match(/ (\S+ \d+) typ relay/);
    if (allocation) this.turnAddresses.add(allocation[1]);
    return { type: "candidate", candidate: { candidate, sdpMid } };
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" ? { ...value } : {};
}
