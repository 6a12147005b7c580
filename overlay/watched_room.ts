// Only types are imported, so the overlay brings no feature into a game's bundle.

import type { IslandPrediction, Pawns } from "../bridge/mod.ts";
import type { Carry } from "../carry/mod.ts";
import type { Gear } from "../gear/mod.ts";
import type { BareRoom } from "../net/mod.ts";
import type { Bodies, PhysicsWorld } from "../physics/mod.ts";
import type { Ropes } from "../rope/mod.ts";
import type { Swings } from "../rope/swing/mod.ts";
import type { Ziplines } from "../zipline/mod.ts";

/** A room, with whichever of the built-in features it has. */
export interface WatchedRoom extends BareRoom<unknown> {
  readonly physics?: PhysicsWorld;
  readonly bodies?: Bodies;
  readonly pawns?: Pawns;
  readonly prediction?: IslandPrediction;
  readonly ropes?: Ropes;
  readonly ziplines?: Ziplines;
  readonly swings?: Swings;
  readonly carry?: Carry;
  readonly gear?: Gear;
}
