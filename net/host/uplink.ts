import type { Settings } from "../room/settings.ts";
import { SEND_INTERVAL, TICK_RATE } from "../time.ts";

/** What IP, UDP, DTLS and SCTP add to each client's packets, in bytes a second. */
const HEADER_BYTES_PER_SECOND = 90 * TICK_RATE / SEND_INTERVAL;

/** Enough for a client's own pawn and a little motion, however tight the total is. */
const LEAST_BYTES_PER_SECOND = 1000;

/** The most that a link is trusted with before it has been measured, in bytes a second. */
const UNTRIED_BYTES_PER_SECOND = 32_000;

/** One client's part of the host's uplink, in bytes a second. */
export interface Budget {
  /** The most that its packets may take. */
  readonly packets: number;
  /** What its link is taken to carry until it shows otherwise. */
  readonly assumed: number;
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
