// What a game sees of swinging and the grapple.

import type { BodyId, Listenable, PawnId, RopeId, Vec3 } from "../../common/mod.ts";
import type { PawnReading, PawnStep } from "../../bridge/mod.ts";
import type { CommonReason, Ticket } from "../../net/mod.ts";
import type { RiderPreset } from "../riding/preset.ts";
import type { RopeSource } from "../view/source.ts";

/** How a pawn hangs from the ropes of one preset. The rope itself, and its reach, are in `ropes()`. */
export interface SwingPreset extends RiderPreset {
  /** How hard movement input pumps and steers, 0 to 100 m/s². Default 3. */
  pump: number;
  /** The speed above which pumping adds no more, 0 to 200 m/s. Default 15. */
  pumpLimit: number;
  /** The share of its speed that a swing loses each second, 0 to 10. Default 0.05. */
  drag: number;
  /** Up and down a swing rope, 0 to 100 m/s. Default 2. */
  climbSpeed: number;
  /** Of a grapple's line, in and out. 0 to 100 m/s; default 8. */
  reelSpeed: number;
  /** The nearest that a pawn climbs or reels to the anchor, 0.2 to 500 m. Default 1. */
  minLength: number;
  /** How far a grapple is fired, and the most line that it pays out. 0.2 to 500 m; default 30. */
  range: number;
  /** The layers that a grapple bites into, 0 to 0x7fff. Default: all. */
  bites: number;
  /** A grapple pulls a dynamic body up to this mass to the pawn. 0 to 1,000,000 kg; default 40. */
  towMass: number;
  /** Whether its line wraps round what it meets, so that the pawn swings from there. Default true. */
  wraps: boolean;
}

/** The settings of `swings()`. */
export interface SwingsOptions {
  /** By the name of a rope preset whose mode is `swing` or `grapple`. One left out has the defaults. */
  presets?: Readonly<Record<string, Partial<SwingPreset>>>;
  /**
   * Who may make the `grapple` request. Default true. A function runs on the player's machine and
   * again on the host. `seam.fire` does not ask, so with false only a tool can grapple.
   */
  mayGrapple?: boolean | ((pawn: PawnReading, preset: string) => boolean);
}

/** `rope` hangs from a swing rope, `grapple` hangs from a hook, and `tow` pulls a hooked body in. */
export type SwingKind = "rope" | "grapple" | "tow";

/** Why a pawn cannot take hold of a rope. */
export type TakeHoldReason =
  | "invalid-target"
  | "wrong-preset"
  | "invalid-anchor"
  | "already-riding"
  | "already-held"
  | "out-of-reach"
  | "no-line-of-sight"
  | "no-pawn";

/** Why a grapple does not bite. `invalid-anchor` is a surface that the preset does not bite into. */
export type GrappleReason =
  | "wrong-preset"
  | "not-usable"
  | "already-riding"
  | "already-held"
  | "out-of-reach"
  | "invalid-anchor"
  | "no-pawn";

/** Why a pawn cannot let go. */
export type LetGoReason = "not-riding" | "no-pawn";

/** Why a swing ended. `undone` takes back a start that this peer predicted and the host refused. */
export type SwingEnding =
  | "requested"
  | "stuck"
  | "rope-cut"
  | "anchor-lost"
  | "owner-lost"
  | "bridge-lost"
  | "teleported"
  | "undone";

/** A swing, as this peer draws it. */
export interface Swing {
  /** Who swings. */
  readonly pawn: PawnId;
  /** What it holds. */
  readonly kind: SwingKind;
  /** The rope preset's name. */
  readonly preset: string;
  /** The rope. A grapple's is `null` until the host's arrives. */
  readonly rope: RopeId | null;
  /** The body at the far end, if it is one. */
  readonly body: BodyId | null;
  /** The far end. */
  readonly anchor: Vec3;
  /** Where the pawn holds the line. */
  readonly hand: Vec3;
}

/** What `room.swings` announces. On every peer, each `mounted` has one `dismounted`. */
export interface SwingEvents {
  /** The owner hears it on the tick of the press. A late joiner hears each swing in progress. */
  mounted: { readonly pawn: PawnId; readonly kind: SwingKind };
  /** A swing is over. */
  dismounted: { readonly pawn: PawnId; readonly kind: SwingKind; readonly reason: SwingEnding };
}

/** Swinging from ropes and grapples. Both are predicted from their first tick to their last. */
export interface Swings extends Listenable<SwingEvents> {
  /** Asks to take hold of a swing rope at its nearest point. */
  takeHold(rope: RopeId): Ticket<TakeHoldReason>;
  /** Asks to fire a grapple along the view. The preset defaults to `"grapple"`. */
  grapple(preset?: string): Ticket<GrappleReason>;
  /** Asks to let go of a rope or a grapple. */
  letGo(): Ticket<LetGoReason>;
  /** Sets this player's input, until it is set again: 1 climbs or reels in, and -1 goes down. */
  input(input: { reel: number }): void;

  /** Why each request would be refused now, or `undefined`. Nothing is sent. */
  readonly check: {
    /** For `takeHold`. */
    takeHold(rope: RopeId): TakeHoldReason | CommonReason | undefined;
    /** For `grapple`. */
    grapple(preset?: string): GrappleReason | CommonReason | undefined;
    /** For `letGo`. */
    letGo(): LetGoReason | CommonReason | undefined;
  };

  /** The host's direct calls. Each gives why it did nothing, or `undefined`. A stale pawn throws. */
  readonly host: {
    /** Has any pawn take hold, without the checks of reach and sight. */
    takeHold(pawn: PawnId, rope: RopeId): TakeHoldReason | undefined;
    /** Fires a grapple along a pawn's view, whatever `mayGrapple` says. */
    grapple(pawn: PawnId, shot?: GrappleShot): GrappleReason | undefined;
    /** Ends a pawn's swing as `requested`. */
    letGo(pawn: PawnId): LetGoReason | undefined;
  };

  /** A pawn's swing, or `undefined` if it holds no line. */
  swingOf(pawn: PawnId): Swing | undefined;
  /** The swings on a rope. */
  riders(rope: RopeId): Swing[];
  /** This player's grapple line until the host's rope arrives. A second rope view can draw it. */
  readonly pendingLines: RopeSource;

  /** For features that fire the grapple themselves, such as a tool. */
  readonly seam: SwingSeam;
}

/** One shot of a grapple. What is left out is as its preset says. */
export interface GrappleShot {
  /** A rope preset whose mode is `grapple`. Default `"grapple"`. */
  preset?: string;
  /** 0 to 500 m. */
  range?: number;
  /** 0 to 100 m/s. */
  reelSpeed?: number;
}

/** The grapple, from inside a pawn's step. Call it alike on the host, in prediction and in replay. */
export interface SwingSeam {
  /** Why `fire` would do nothing, or `undefined`. It changes nothing. */
  checkFire(step: PawnStep, shot?: GrappleShot): GrappleReason | undefined;
  /** Fires along the step's view, whatever `mayGrapple` says. Gives the reason if it did not bite. */
  fire(step: PawnStep, shot?: GrappleShot): GrappleReason | undefined;
  /** Ends the pawn's swing as `requested`, if it has one. */
  letGo(step: PawnStep): void;
  /** What the pawn holds, by its predicted state. */
  kindOf(pawn: PawnReading): SwingKind | undefined;
}
