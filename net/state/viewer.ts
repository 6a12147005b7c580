import type { PlayerId } from "../../common/mod.ts";

/** Whom a transaction, a snapshot or a packet is written for. */
export interface Viewer {
  readonly player: PlayerId;
  /** A standby is sent everything, whatever its audience, so that it could take over. */
  readonly standby: boolean;
}
