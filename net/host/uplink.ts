import type { Settings } from "../room/settings.ts";
import { SEND_INTERVAL, TICK_RATE } from "../time.ts";

/** What IP, UDP, DTLS and SCTP add to each client's packets, in bytes a second. */
const HEADER_BYTES_PER_SECOND = 90 * TICK_RATE / SEND_INTERVAL;

/** Enough for a client's own pawn and a little motion, however tight the total is. */
const LEAST_BYTES_PER_SECOND = 1000;

/** The most that a link is trusted with before it has been measured, in bytes a second. */
const UNTRIED_BYTES_PER_SECOND = 32_000;

/** Bytes of bulk data that all links together may have in flight beyond what they have earned. */
const UNEARNED_BYTES = 6000;

/** One client's part of the host's uplink, in bytes a second. */
export interface Budget {
  /** The most that its packets may take. */
  readonly packets: number;
  /** What its link is taken to carry until it shows otherwise. */
  readonly assumed: number;
}

/**
 * The window that a link may have without having earned it. Nothing is known of the uplink either,
 * so the `links` that have bulk data share one, of which the others hold `taken` bytes.
 */
export function lendWindow(links: number, taken: number): number {
  return Math.min(UNEARNED_BYTES / links, UNEARNED_BYTES - taken);
}

/** Shares the host's total evenly between its clients. */
export function shareUplink(settings: Settings, clients: number): Budget {
  const share = Math.max(
    LEAST_BYTES_PER_SECOND,
    settings.hostBytesPerSecond / clients - HEADER_BYTES_PER_SECOND,
  );
  return {
    packets: Math.min(share, settings.clientBytesPerSecond),
    assumed: Math.min(share, UNTRIED_BYTES_PER_SECOND),
  };
}
