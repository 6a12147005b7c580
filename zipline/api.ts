// What a game sees of ziplines.

import type { Listenable, PawnId, RopeId, Vec3 } from "../common/mod.ts";
import type { CommonReason, Ticket } from "../net/mod.ts";
import type { RiderPreset } from "../rope/mod.ts";

/** How the ropes of one preset are ridden. The cable itself, and its reach, are in `ropes()`. */
export interface ZiplinePreset extends RiderPreset {
  /** Along the cable, 0.01 to 100 m/s. Default 8. */
  speed: number;
  /** How far from each end a ride stays, and the shortest ride. 0.1 to 50 m; default 1. */
  exitMargin: number;
  /** How far a rider bends a taut cable at its middle, as a share of the span. 0 to 0.2; default 0.01. */
  sag: number;
  /** How fast a rider closes on the hang line, 0 to 60 per second. Default 4; 0 turns easing off. */
  easeRate: number;
  /** The fastest that easing moves a rider, 0 to 100 m/s. Default 4; 0 turns easing off. */
  easeSpeed: number;
  /** Whether the rider's view chooses the direction, uphill too. Default false. */
  twoWay: boolean;
  /** Whether a rider may dismount before the end. Default true. */
  leaveEarly: boolean;
  /** How many may ride at once, 1 to 8. Default 1. */
  maxRiders: number;
  /** What riders keep between them, 0 to 100 m. Default 2. */
  gap: number;
}

/** The settings of `ziplines()`. */
export interface ZiplinesOptions {
  /** By the name of a rope preset whose mode is `zipline`. One that is left out has the defaults. */
  presets?: Readonly<Record<string, Partial<ZiplinePreset>>>;
}

/** Which way a ride goes: 1 toward the rope's `to` end, and -1 toward its `from` end. */
export type ZiplineDirection = 1 | -1;

/** Why a pawn cannot mount. */
export type MountReason =
  | "invalid-target"
  | "wrong-preset"
  | "invalid-anchor"
  | "already-riding"
  | "already-held"
  | "out-of-reach"
  | "no-line-of-sight"
  | "no-pawn";

/** Why a pawn cannot dismount. */
export type DismountReason = "not-riding" | "wrong-preset" | "no-pawn";

/** Why a ride ended. `undone` takes back a mount that this peer predicted and the host refused. */
export type ZiplineEnding =
  | "reached-end"
  | "requested"
  | "stuck"
  | "rope-cut"
  | "anchor-lost"
  | "owner-lost"
  | "bridge-lost"
  | "teleported"
  | "undone";

/** A ride, as this peer draws it. Places are shares of the line: 0 at `from`, and 1 at `to`. */
export interface ZiplineRide {
  /** Who rides. */
  readonly pawn: PawnId;
  /** The line. */
  readonly rope: RopeId;
  /** Fixed at the mount. */
  readonly direction: ZiplineDirection;
  /** Where it began. */
  readonly mountPoint: number;
  /** When it began: the tick that its rider was seeing. */
  readonly mountTick: number;
  /** Where it is now. */
  readonly place: number;
  /** From 0 at the mount point to 1 at the exit. */
  readonly progress: number;
}

/** What `room.ziplines` announces. On every peer, each `mounted` has one `dismounted`. */
export interface ZiplineEvents {
  /** The rider hears it on the tick of the press. A late joiner hears each ride in progress. */
  mounted: { readonly pawn: PawnId; readonly rope: RopeId; readonly direction: ZiplineDirection };
  /** A ride is over. */
  dismounted: { readonly pawn: PawnId; readonly rope: RopeId; readonly reason: ZiplineEnding };
}

/** Riding along ropes. A ride is predicted from its first tick to its last. */
export interface Ziplines extends Listenable<ZiplineEvents> {
  /** Asks to mount a line at its nearest point. */
  mount(rope: RopeId): Ticket<MountReason>;
  /** Asks to leave the line. */
  dismount(): Ticket<DismountReason>;

  /** Why each request would be refused now, or `undefined`. Nothing is sent. */
  readonly check: {
    /** For `mount`. */
    mount(rope: RopeId): MountReason | CommonReason | undefined;
    /** For `dismount`. */
    dismount(): DismountReason | CommonReason | undefined;
  };

  /** The host's direct calls. Each gives why it did nothing, or `undefined`. A stale pawn throws. */
  readonly host: {
    /** Mounts any pawn at its nearest point, without the checks of reach and sight. */
    mount(
      pawn: PawnId,
      rope: RopeId,
      options?: { direction?: ZiplineDirection },
    ): MountReason | undefined;
    /** Ends a pawn's ride as `requested`, whatever its preset allows. */
    dismount(pawn: PawnId): DismountReason | undefined;
  };

  /** A pawn's ride, or `undefined` if it is on no zipline. */
  rideOf(pawn: PawnId): ZiplineRide | undefined;
  /** A line's riders, the foremost first. */
  riders(rope: RopeId): ZiplineRide[];
  /** Where the line puts a rider's position at a place, or `undefined` if it cannot be ridden. */
  hangPoint(rope: RopeId, place: number): Vec3 | undefined;
}
