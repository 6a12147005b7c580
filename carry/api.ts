import type { BodyId, Listenable, PawnId, Quat, Vec3 } from "../common/mod.ts";
import type { CommonReason, Ticket } from "../net/mod.ts";
import type { BodyOptions } from "../physics/mod.ts";

/** How one sort of object is carried. */
export interface CarryPreset {
  /**
   * `attached` takes the object out of the simulation and puts it in the hand. `spring` draws a point
   * of it toward the holder's view by force, and needs `prediction()`. Default `"attached"`.
   */
  hold: "attached" | "spring";
  /** For `spring`: the most that each holder pulls with, 1 to 1,000,000 N. Default 400. */
  strength: number;
  /** For `spring`: how many pawns may hold it at once, 1 to 8. Default 1. */
  holders: number;
  /** For `spring`: it slips when the point is this far from its place. 0.1 to 100 m; default 2. */
  slipDistance: number;
  /** Scales the holder's top speed and acceleration by 1, 0.8 or 0.55. Default `"light"`. */
  weight: "light" | "medium" | "heavy";
  /**
   * Whether mass slows the holder too, evenly from 1 at 0 kg to 0.55 at 50 kg and above. The lower
   * of the two factors wins. Default false.
   */
  countsMass: boolean;
  /** The mass to count, 0 to 1,000,000 kg. Default `null`: the body's own, as it is now. */
  mass: number | null;
  /** From the pawn to the object's surface, 0.1 to 100 m. Default 2.5. */
  reach: number;
  /** The pawn's socket that it hangs from. Without that socket, the pawn's origin. Default `"hand"`. */
  socket: string;
  /** From the socket to the object's origin, for a pawn facing -Z. ±10 m; default none. */
  offset: Vec3;
  /** How it is turned, for a pawn facing -Z. Default `null`: upright, by the nearest quarter turn. */
  rotation: Quat | null;
  /** What a full throw adds, 0 to 100 m/s. Default 12; 9 for `medium`, and 5 for `heavy`. */
  throwSpeed: number;
}

/** The settings of `carry()`. */
export interface CarryOptions {
  /** The game's presets. `light`, `medium` and `heavy` are built in; naming one changes it. */
  presets?: Readonly<Record<string, Partial<CarryPreset>>>;
  /** Seconds that an object takes to reach the hand, or to go back. 0 to 1; default 0.15. */
  easing?: number;
}

/** A carryable body to spawn. */
export interface CarryableOptions extends BodyOptions {
  /** How it is carried. Default `"light"`. */
  preset?: string;
}

/** `throwing` is the tick of a throw, `free` lasts while the object moves, and `idle` is at rest. */
export type CarryPhase = "idle" | "held" | "throwing" | "free";

/** A carryable body as this peer shows it, which includes what this player has predicted. */
export interface Carryable {
  /** The name of its preset. */
  readonly preset: string;
  /** What is happening to it. */
  readonly phase: CarryPhase;
  /** Who holds it. Of several, the one with the lowest id. */
  readonly holder: PawnId | null;
  /** While held: its offset from the socket, facing -Z, after walls and ropes have moved it. */
  readonly grip: Vec3 | null;
  /** Rises whenever the host changes its phase, holder or preset. */
  readonly serial: number;
}

/** How an object is grabbed. */
export interface GrabOptions {
  /** Where a `spring` hold takes it: on or in the body, in its own frame. Default: where the pawn looks. */
  point?: Vec3;
}

/** How a pawn has an object in a `spring` hold. */
export interface Grasp {
  /** The grabbed point, in the body's frame. */
  readonly point: Vec3;
  /** How far along the pawn's view, from its eye, that point is drawn to. In metres. */
  readonly distance: number;
}

/** What this player does with an object in a `spring` hold. Each is from -1 to 1, and lasts until it is set again. */
export interface GraspInput {
  /** 1 pushes it out at 2 m/s, as far as `reach`. -1 brings it in, to 0.5 m. */
  push?: number;
  /** 1 turns it to the left about the upright, at 2 rad/s. */
  turn?: number;
  /** 1 tips its top away from the player, at 2 rad/s. */
  tilt?: number;
}

/** How an object is thrown. */
export interface ThrowOptions {
  /** The share of the preset's `throwSpeed`, 0 to 1. Default 1. */
  strength?: number;
  /** Which way, at any length. Default, and for a zero vector: where the pawn looks. */
  direction?: Vec3;
}

/** Why a grab may be refused. */
export type GrabReason =
  | "no-pawn"
  /**
   * It is gone or not carryable, the pawn stands on it, or `point` is not on it. For a `spring` hold,
   * also if it is kinematic or bears any pawn.
   */
  | "invalid-target"
  /** The host has restricted this pawn to other presets. */
  | "wrong-preset"
  /** It has all the holders that it may have, or this pawn's hands are full. */
  | "already-held"
  /** The pawn is on a ride that needs its hands. */
  | "already-riding"
  | "out-of-reach"
  | "no-line-of-sight";

/** Why a drop or a throw may be refused. */
export type DropReason = "no-pawn" | "not-holding" | "already-riding";

/** Why a hold ended. */
export type ReleaseReason =
  /** By a request, by the host, by host code moving the body, or by its rope. A `spring` hold also slips, or is stood on. */
  | "dropped"
  | "thrown"
  /** The player was lost, or the pawn was removed, changed hands or may no longer carry it. */
  | "owner-lost"
  /** The body was removed, or is no longer carryable. */
  | "object-lost"
  /** This player predicted a grab that the host did not make. No other peer hears of it. */
  | "undone";

/** What `room.carry` announces. The holder hears of its own requests as they are predicted. */
export interface CarryEvents {
  /** A hold began. A late joiner hears of each that is in progress. */
  grabbed: { readonly pawn: PawnId; readonly body: BodyId };
  /** One for each `grabbed`. */
  released: { readonly pawn: PawnId; readonly body: BodyId; readonly reason: ReleaseReason };
  /** An object's phase changed. A change of grip is not one. */
  "phase-changed": {
    readonly body: BodyId;
    readonly phase: CarryPhase;
    readonly previous: CarryPhase;
  };
}

/** What carrying has done on this peer. */
export interface CarryStats {
  /** `grabbed` events. */
  readonly grabs: number;
  /** `released` events. */
  readonly releases: number;
  /** Times that a held object was checked against walls. */
  readonly wallChecks: number;
  /** Those checks that had to move it. */
  readonly wallClamps: number;
  /** What all the checks took, in seconds. */
  readonly wallCheckSeconds: number;
}

/** Why this machine would refuse each request now, or `undefined`. Nothing is sent. */
export interface CarryChecks {
  /** For `grab`. */
  grab(body: BodyId, options?: GrabOptions): GrabReason | CommonReason | undefined;
  /** For `drop`. */
  drop(): DropReason | CommonReason | undefined;
  /** For `throw`. */
  throw(options?: ThrowOptions): DropReason | CommonReason | undefined;
}

/** The host's direct calls, for any pawn. They throw on a client, and for a stale id. */
export interface CarryHost {
  /** Puts an object in a pawn's hand, from anywhere. Returns why it could not, if it could not. */
  grab(
    pawn: PawnId,
    body: BodyId,
    options?: GrabOptions,
  ): "invalid-target" | "wrong-preset" | "already-held" | undefined;
  /** Has a pawn drop what it holds. Returns why it could not, if it could not. */
  drop(pawn: PawnId): "not-holding" | undefined;
  /** Has a pawn throw what it holds. Returns why it could not, if it could not. */
  throw(pawn: PawnId, options?: ThrowOptions): "not-holding" | undefined;
  /** Limits a pawn to these presets: `[]` for none, `null` for all again. It lets go of any other. */
  restrict(pawn: PawnId, presets: readonly string[] | null): void;
}

/** Grabbing, carrying and throwing bodies. `room.bodies.pose` says where to draw them. */
export interface Carry extends Listenable<CarryEvents> {
  /** Asks to pick an object up. It comes to the hand at once, and goes back if the host refuses. */
  grab(body: BodyId, options?: GrabOptions): Ticket<GrabReason>;
  /** Asks to let go. The object leaves with the holder's velocity. */
  drop(): Ticket<DropReason>;
  /** Asks to throw. The object flies at once. */
  throw(options?: ThrowOptions): Ticket<DropReason>;
  /** Moves and turns what this player has in a `spring` hold. It does nothing to an `attached` one. */
  input(input: GraspInput): void;
  /** The requests' checks, for a prompt. */
  readonly check: CarryChecks;

  /** Every carryable body. */
  ids(): Iterable<BodyId>;
  /** A carryable body's state, or `undefined` for any other id. */
  get(body: BodyId): Carryable | undefined;
  /** What a pawn holds. Without the argument, this player's pawn. */
  heldBy(pawn?: PawnId): BodyId | null;
  /** Every pawn that holds a body, by rising id. */
  holdersOf(body: BodyId): PawnId[];
  /** A pawn's `spring` hold, or `null`. Without the argument, this player's. */
  graspOf(pawn?: PawnId): Grasp | null;
  /** What a pawn's load scales its speed by: 1 with none. Without the argument, this player's. */
  speedFactor(pawn?: PawnId): number;
  /** What carrying has done on this peer. */
  stats(): CarryStats;

  /** On the host: adds a carryable body. `room.bodies.remove` removes it. */
  spawn(options: CarryableOptions): BodyId;
  /** On the host: makes a body carryable, or changes its preset. Default `"light"`. */
  enable(body: BodyId, preset?: string): void;
  /** On the host: makes a body an ordinary one again. Its hold ends as `object-lost`. */
  disable(body: BodyId): void;
  /** The host's direct calls. */
  readonly host: CarryHost;
}
