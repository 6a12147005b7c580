// What games and features alike read of a pawn.

import type { PawnId, PlayerId, Quat, Vec3 } from "../common/mod.ts";
import type { ConvexShape, Hit, Overlap } from "../physics/mod.ts";

/** A direction of view, in radians. At 0 and 0 it is along -Z, as for a three.js camera. */
export interface Look {
  /** Positive turns left. */
  yaw: number;
  /** Positive looks up. It is held within ±π/2. */
  pitch: number;
}

/** The lasting facts of a pawn, the same on every peer. */
export interface PawnInfo {
  /** Who controls it. */
  readonly player: PlayerId | null;
  /** The game's name for this sort of pawn. */
  readonly kind: string;
  /** In kg. */
  readonly mass: number;
  /** `null` for the character's capsule. */
  readonly shape: ConvexShape | null;
  /** The kind of bridge that moves it. */
  readonly bridge: string | null;
  /** Its named points. */
  readonly sockets: readonly { readonly name: string; readonly offset: Vec3 }[];
  /** The world's axes that only a teleport moves it along. */
  readonly locked: { readonly position: readonly ("x" | "y" | "z")[] };
}

/** What a query found, with a pawn in place of a body. */
export type OnPawn<Found> = Omit<Found, "body" | "static"> & { pawn: PawnId };

/** The queries of `room.physics`, against pawns. Compare two hits' `fraction` to find the nearer. */
export interface PawnQueries {
  /** The first pawn on the line. One that the line starts in is passed over. */
  raycast(from: Vec3, to: Vec3): OnPawn<Hit> | null;
  /** The first pawn that `shape` meets as its centre moves from `from` to `to`. */
  sweep(
    shape: ConvexShape,
    from: Vec3,
    to: Vec3,
    options?: { rotation?: Quat },
  ): OnPawn<Hit> | null;
  /** Every pawn that `shape` overlaps with its centre at `position`. */
  overlaps(shape: ConvexShape, position: Vec3, options?: { rotation?: Quat }): OnPawn<Overlap>[];
}
