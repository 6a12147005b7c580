import type { BodyId, Listenable } from "../../common/mod.ts";
import type { Hands } from "./hands.ts";

/** The settings of `prediction()`. */
export interface PredictionOptions {
  /** The most bodies that one client predicts. 1 to 32; default 8. */
  maxBodies?: number;
  /** A body joins a player's island from this near to the pawn. 1 to 20 m; default 3. */
  range?: number;
}

/** What `room.prediction` announces, on a client. */
export interface IslandEvents {
  /** The host's report has moved a predicted body. `distance` is in metres, and the move is faded. */
  corrected: { readonly body: BodyId; readonly distance: number };
}

/** How this client's island has fared. On the host all are 0. */
export interface IslandStats {
  /** How many bodies it predicts now. */
  readonly bodies: number;
  /** How often a body has been moved by more than a centimetre. */
  readonly corrections: number;
  /** The last such move, in metres. */
  readonly lastCorrection: number;
  /** How many times it has stepped its engine, replays included. */
  readonly steps: number;
}

/** The bodies that this client simulates ahead of the host, as it does its own pawn. */
export interface IslandPrediction extends Listenable<IslandEvents> {
  /** The bodies that it predicts now. The host predicts none. */
  ids(): BodyId[];
  /** Counts, since the room opened. */
  stats(): IslandStats;
  /** @internal For `carry()`. */
  readonly hands: Hands;
}
