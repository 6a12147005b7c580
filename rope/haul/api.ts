// What a game sees of hauling.

import type { BodyId, Listenable, PawnId, RopeId, Vec3 } from "../../common/mod.ts";
import type { CommonReason, Ticket } from "../../net/mod.ts";
import type { RopeInfo } from "../api.ts";
import type { RopeEnd } from "../places.ts";

/** An end, tied to the level or to a body, that a pawn would untie. */
export interface Knot {
  /** Who would untie it. */
  readonly pawn: PawnId;
  /** Which rope. */
  readonly rope: RopeId;
  /** That rope's lasting facts. */
  readonly info: RopeInfo;
  /** Which end. */
  readonly end: RopeEnd;
  /** Whether a pawn tied it, rather than the game. */
  readonly tiedByPawn: boolean;
}

/** The settings of `hauling()`. */
export interface HaulingOptions {
  /** The hardest that one pawn pulls, by hand or by walking. 0 to 1,000,000 N; default 900. */
  strength?: number;
  /** The pull that a standing pawn withstands, in times its own weight. 0 to 100; default 1.5. */
  footing?: number;
  /** What crouching multiplies `footing` by. 1 to 100; default 2. */
  bracing?: number;
  /** How fast rope is pulled in or paid out, and a load dragged. 0.1 to 10 m/s; default 1.5. */
  haulSpeed?: number;
  /** How fast a hanging pawn climbs its rope. 0 to 10 m/s; default 1.5. */
  climbSpeed?: number;
  /**
   * Which knots players may untie. A function must give the same answer on every peer. Default:
   * those that a pawn tied.
   */
  mayUntie?: boolean | ((knot: Knot) => boolean);
  /** The length of the sling under a trolley. 0.2 to 50 m; default 0.6. */
  sling?: number;
  /** How far from a line a player may hang a body on it. 0 to 100 m; default 4. */
  slingReach?: number;
  /** A trolley's top speed. 0.1 to 50 m/s; default 8. */
  trolleySpeed?: number;
  /**
   * Whether a fall or a leap that snaps a rope taut pulls a partner who is not crouching, by its
   * momentum, and strains the rope by it. Default false.
   */
  jerk?: boolean;
  /**
   * Whether a client always draws the pawns that are chained to its own where it predicts them, and not
   * only as far ahead as keeps the rope from seeming to stretch. Default false.
   */
  drawAhead?: boolean;
}

/** A rope in a pawn's hands. */
export interface RopeInHand {
  /** Who holds it. */
  readonly pawn: PawnId;
  /** Which rope. After a cut, it is the piece with the held end. */
  readonly rope: RopeId;
  /** The end that is being pulled. */
  readonly end: RopeEnd;
  /** Whether another pawn has the end, and this one lends its strength. */
  readonly helping: boolean;
  /** The metres that have been pulled in, and can be paid out again. */
  readonly coiled: number;
}

/** A body that hangs from a line. */
export interface Cargo {
  /** Which body. */
  readonly body: BodyId;
  /** The zipline. */
  readonly line: RopeId;
  /** The short rope from the trolley to the body. */
  readonly sling: RopeId;
  /** Where to draw the trolley now. */
  readonly trolley: Vec3;
  /** How far along the line that is: 0 at `from`, and 1 at `to`. */
  readonly at: number;
}

/** What ropes are doing to a pawn. */
export type Strain = "slack" | "taut" | "dragged" | "hanging";

/** Why taking a rope in hand may be refused. */
export type TakeRopeReason =
  | "no-pawn"
  | "invalid-target"
  | "wrong-preset"
  | "invalid-anchor"
  | "already-held"
  | "already-riding"
  | "out-of-reach"
  | "no-line-of-sight";

/** Why untying may be refused. It is `not-usable` when `mayUntie` says no. */
export type UntieReason = TakeRopeReason | "not-usable";

/** Why tying may be refused. */
export type TieReason = "no-pawn" | "not-holding" | "out-of-reach" | "invalid-anchor";

/** Why hanging a body on a line may be refused. */
export type HangReason =
  | "no-pawn"
  | "invalid-target"
  | "wrong-preset"
  | "invalid-anchor"
  | "already-held"
  | "out-of-reach"
  | "no-line-of-sight";

/** Why taking a body off its line may be refused. */
export type UnhookReason = "no-pawn" | "invalid-target" | "out-of-reach" | "no-line-of-sight";

/** Why a rope left a pawn's hands. It is `taken-away` when host code ties or frees that end. */
export type HaulEnding =
  | "requested"
  | "tied"
  | "taken-away"
  | "rope-removed"
  | "out-of-reach"
  | "teleported"
  | "owner-lost"
  | "undone";

/** Why a body left its line. */
export type CargoEnding =
  | "requested"
  | "rope-cut"
  | "rope-removed"
  | "anchor-lost"
  | "body-removed"
  | "teleported";

/** What `room.hauling` announces. */
export interface HaulingEvents {
  /** A pawn has a rope in hand. Its own player hears it at once. */
  took: { readonly pawn: PawnId; readonly rope: RopeId; readonly end: RopeEnd };
  /** One for each `took`. */
  released: {
    readonly pawn: PawnId;
    readonly rope: RopeId;
    readonly end: RopeEnd;
    readonly reason: HaulEnding;
  };
  /** A body hangs from a line. A late joiner hears of every one. */
  hung: { readonly body: BodyId; readonly line: RopeId };
  /** One for each `hung`. */
  unhooked: { readonly body: BodyId; readonly line: RopeId; readonly reason: CargoEnding };
}

/**
 * Ropes that hold pawns, ropes in hand, and cargo on ziplines. With this feature in a room, every
 * `plain` rope that is tied to a pawn holds it: `ropes.spawn({ from: { pawn }, to: { pawn: other } })`.
 */
export interface Hauling extends Listenable<HaulingEvents> {
  /**
   * Sets how this player works its rope: from 1, to pull in or climb, to -1, to pay out or lower
   * itself. It is the rope in hand, or else one that the pawn is tied to. It holds until set again.
   */
  input(input: { pull: number }): void;
  /**
   * Asks to take a free end in hand, or to help the pawn that has it, from anywhere along the rope.
   * `end` defaults to the nearer that can be taken.
   */
  take(rope: RopeId, end?: RopeEnd): Ticket<TakeRopeReason>;
  /** Asks to tie the end in hand to the body or the level where this player looks. */
  tie(): Ticket<TieReason>;
  /** Asks to untie an end and take it in hand. `end` defaults to the nearer. */
  untie(rope: RopeId, end?: RopeEnd): Ticket<UntieReason>;
  /** Asks to let go. What was pulled in runs out again, unless a helper takes over. */
  letGo(): Ticket<"no-pawn" | "not-holding">;
  /** Asks to hang a body from a zipline. `line` defaults to the nearest to the body. */
  hang(body: BodyId, line?: RopeId): Ticket<HangReason>;
  /** Asks to take a body off its line. */
  unhook(body: BodyId): Ticket<UnhookReason>;

  /** Why a request would be refused now, or `undefined`. Nothing is sent. */
  readonly check: {
    take(rope: RopeId, end?: RopeEnd): TakeRopeReason | CommonReason | undefined;
    tie(): TieReason | CommonReason | undefined;
    untie(rope: RopeId, end?: RopeEnd): UntieReason | CommonReason | undefined;
    letGo(): "no-pawn" | "not-holding" | CommonReason | undefined;
    hang(body: BodyId, line?: RopeId): HangReason | CommonReason | undefined;
    unhook(body: BodyId): UnhookReason | CommonReason | undefined;
  };
  /** The host's direct calls. They skip reach and sight, and return why not. A stale pawn throws. */
  readonly host: {
    take(pawn: PawnId, rope: RopeId, end?: RopeEnd): TakeRopeReason | undefined;
    letGo(pawn: PawnId): "not-holding" | undefined;
    /** The trolley starts at the place nearest to the body. `sling` defaults to the setting. */
    hang(body: BodyId, line: RopeId, options?: { sling?: number }): HangReason | undefined;
    unhook(body: BodyId): "invalid-target" | undefined;
  };

  /** The rope that a pawn has in hand. */
  heldBy(pawn: PawnId): RopeInHand | undefined;
  /** Everyone who has a rope in hand. */
  holders(rope: RopeId): RopeInHand[];
  /** What ropes are doing to a pawn, for animation. `undefined` if none holds it. */
  strainOn(pawn: PawnId): Strain | undefined;
  /** How a body hangs from a line, if it does. */
  cargoOf(body: BodyId): Cargo | undefined;
  /** Every body that hangs from a line. */
  cargo(): Cargo[];
}
