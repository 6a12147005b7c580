import type { BodyId, Id, Listenable, PawnId, Vec3 } from "../../common/mod.ts";
import type { CommonReason, Ticket } from "../../net/mod.ts";

/** Names an interactable. */
export type InteractableId = Id<"interactable">;

/** How one sort of interactable is used. */
export interface InteractablePreset {
  /** `"instant"` (the default), `"toggle"`, `"hold"`, `"door"`, `"lever"`, `"pickup"`, or one of the game's `behaviours`. */
  behaviour: string;
  /** From the pawn to its surface, 0.1 to 100 m. Default 2.5. */
  reach: number;
  /** Its size, for aim, reach and sight. What lies within it hides nothing. 0 to 10 m; default 0.1. */
  radius: number;
  /** Whether its value starts at 1, as a toggle that is on. Default false. */
  startsOn: boolean;
  /** How long a hold takes, 0.05 to 60 s. Default 1. */
  holdTime: number;
  /** A hold ends above this speed, relative to the ground. 0 to 1,000 m/s; default `null`: never. */
  speedLimit: number | null;
  /** How long the speed may stay above its limit, 0 to 60 s. Default 0. */
  speedGrace: number;
  /** How long after a completion it cannot be used, 0 to 3,600 s. Default 0. */
  cooldown: number;
  /** Whether a cancelled hold starts the cooldown too. Default false. */
  cooldownOnCancel: boolean;
  /** How long a door takes to open or to shut, 0.05 to 600 s. Default 1. */
  openTime?: number;
  /** How many positions a lever has, 2 to 1,000. Default 3. */
  positions?: number;
  /** How long a pickup stays away once taken, 0.05 to 86,400 s. Default `null`: for good. */
  returnTime?: number | null;
}

/** A use, as a behaviour is told of it. */
export interface Use {
  /** What is used. */
  readonly interactable: InteractableId;
  /** The game's name for that sort of thing. */
  readonly kind: string;
  /** Its value before the use. */
  readonly value: number;
  /** Who uses it, or `null` for the host's own doing. */
  readonly pawn: PawnId | null;
}

/** A game's own way of being used. It extends a built-in one, and changes no other preset. */
export interface Behaviour {
  /** Whether it is pressed or held, and what it writes by default. Default `"instant"`. */
  extends?: "instant" | "toggle" | "hold" | "door" | "lever" | "pickup";
  /** Returning false refuses a press as `not-usable`. It runs on both sides, and changes nothing. */
  allows?(use: Use): boolean;
  /**
   * On the host: returns the new value, a 32-bit integer. `usual` is what the built-in one would
   * write. If it throws, the value is untouched and nothing is `used`.
   */
  complete?(use: Use, usual: number): number;
  /** The speed to hold against `speedLimit`, in m/s, in place of the pawn's. It runs on both sides. */
  speed?(use: Use): number;
}

/** The settings of `interactables()`. */
export interface InteractablesOptions {
  /**
   * The game's presets. Naming `instant`, `toggle` or `hold` changes that built-in one. Naming
   * `door`, `lever` or `pickup` replaces it, so give the `behaviour` too.
   */
  presets?: Readonly<Record<string, Partial<InteractablePreset>>>;
  /** The game's behaviours, for its presets to name. */
  behaviours?: Readonly<Record<string, Behaviour>>;
}

/** An interactable to spawn. */
export interface InteractableOptions {
  /** Where it is: in the world, or with a `body`, in that body's frame. */
  position: Vec3;
  /** The body that it moves with, and is removed with. Default: none. */
  body?: BodyId | null;
  /** How it is used. Default `"instant"`. */
  preset?: string;
  /** The game's name for this sort of thing, by which each peer picks its mesh. Default: its preset. */
  kind?: string;
  /** Whether it can be used. Default true. */
  enabled?: boolean;
  /** For a door: whether it starts locked. Default false. */
  locked?: boolean;
  /** For a door: swings its `body`, which is kinematic and stands shut. Default: none. */
  hinge?: {
    /** A point of the hinge's line, in the world. */
    point: Vec3;
    /** The line's direction, in the world, of any length. Default: up. */
    axis?: Vec3;
    /** How far it opens, right-handed about the axis. ±2π rad; default π/2. */
    angle?: number;
  };
  /** For a door: slides its `body`, which is kinematic and stands shut. Default: none. */
  slider?: {
    /** From shut to open, in the world. Up to 1,000 m on each axis. */
    travel: Vec3;
  };
}

/** `engaged` lasts while it is held. A taken pickup is in `cooldown` if it will return, or else `disabled`. */
export type InteractablePhase = "idle" | "engaged" | "cooldown" | "disabled";

/** An interactable as this peer shows it, which includes this player's predicted hold. */
export interface Interactable {
  /** The game's name for this sort of thing. */
  readonly kind: string;
  /** The name of its preset. */
  readonly preset: string;
  /** The body that it moves with. */
  readonly body: BodyId | null;
  /** Where to draw it, in the world. */
  readonly position: Vec3;
  /** Its one replicated 32-bit integer. */
  readonly value: number;
  /** What is happening to it. */
  readonly phase: InteractablePhase;
  /** Who is holding it. */
  readonly user: PawnId | null;
  /** How far that hold has come, from 0 to 1. It is 0 without one. */
  readonly gauge: number;
  /** Seconds until its cooldown is over, or 0. */
  readonly cooldownLeft: number;
  /** Whether it is a door that is locked. */
  readonly locked: boolean;
  /** How far a door has opened, from 0 to 1, as drawn. It is 0 for anything else. */
  readonly openness: number;
}

/** Why a press may be refused. */
export type UseReason =
  | "no-pawn"
  | "invalid-target"
  /** It is engaged, cooling down, disabled or locked shut, its behaviour says no, or the pawn is in a hold. */
  | "not-usable"
  | "out-of-reach"
  | "no-line-of-sight";

/** Why a hold ended. */
export type HoldEnding =
  | "completed"
  | "released"
  | "out-of-reach"
  | "no-line-of-sight"
  | "moved"
  | "disabled"
  | "removed"
  /** The player was lost, or the pawn was removed or changed hands. */
  | "owner-lost"
  /** This player predicted a hold that the host did not begin. No other peer hears of it. */
  | "undone";

/** What `room.interactables` announces. */
export interface InteractableEvents {
  /** An interactable is new to this peer. A late joiner hears of every one. */
  spawned: { readonly interactable: InteractableId; readonly kind: string };
  /** An interactable is gone. */
  removed: { readonly interactable: InteractableId; readonly kind: string };
  /** The host completed a use, and wrote `value`. It fires once for each, and is never predicted. */
  used: {
    readonly interactable: InteractableId;
    readonly pawn: PawnId | null;
    readonly value: number;
  };
  /** Its value is another, whatever the cause. The value that it has at `spawned` is no change. */
  "value-changed": {
    readonly interactable: InteractableId;
    readonly value: number;
    readonly previous: number;
  };
  /** Its phase is another, whatever the cause. This player's own hold counts as it is predicted. */
  "phase-changed": {
    readonly interactable: InteractableId;
    readonly phase: InteractablePhase;
    readonly previous: InteractablePhase;
  };
  /** A door was locked or unlocked. */
  "lock-changed": { readonly interactable: InteractableId; readonly locked: boolean };
  /** A hold began. Its user hears it as predicted. A late joiner hears of each in progress. */
  "hold-began": { readonly interactable: InteractableId; readonly pawn: PawnId };
  /** One for each `hold-began`. */
  "hold-ended": {
    readonly interactable: InteractableId;
    readonly pawn: PawnId;
    readonly reason: HoldEnding;
  };
}

/** Why this machine would refuse each request now, or `undefined`. Nothing is sent. */
export interface InteractableChecks {
  /** For `use`. */
  use(interactable: InteractableId): UseReason | CommonReason | undefined;
  /** For `release`. */
  release(): "no-pawn" | "not-holding" | CommonReason | undefined;
}

/** The host's direct calls. They throw on a client, and for a stale id. */
export interface InteractableHost {
  /** Completes a use at once, from anywhere, even of a hold. Returns why it could not, if so. */
  use(interactable: InteractableId, pawn?: PawnId | null): "not-usable" | "denied" | undefined;
  /** Ends a pawn's hold as `released`. Returns why it could not, if so. */
  release(pawn: PawnId): "not-holding" | undefined;
}

/** Levers, doors, winches and pickups: things with a place, a preset and one value. */
export interface Interactables extends Listenable<InteractableEvents> {
  /** Asks to press it. For a hold the result tells of the press, and `hold-ended` of the rest. */
  use(interactable: InteractableId): Ticket<UseReason>;
  /** Asks to end this player's hold. Without one it is refused quietly, so call it at any key-up. */
  release(): Ticket<"no-pawn" | "not-holding">;
  /** The requests' checks, for a prompt. */
  readonly check: InteractableChecks;

  /** Every interactable. */
  ids(): Iterable<InteractableId>;
  /** An interactable's state, or `undefined` for a stale id. */
  get(interactable: InteractableId): Interactable | undefined;
  /** What a pawn is holding. Without the argument, this player's pawn. */
  heldBy(pawn?: PawnId): InteractableId | null;

  /** On the host: adds an interactable. */
  spawn(options: InteractableOptions): InteractableId;
  /** On the host: removes one. A hold on it ends as `removed`. */
  remove(interactable: InteractableId): void;
  /** On the host: allows or forbids its use. A hold on it ends as `disabled`. */
  setEnabled(interactable: InteractableId, enabled: boolean): void;
  /** On the host: locks or unlocks a door. A locked one can be shut by a use, but not opened. */
  setLocked(door: InteractableId, locked: boolean): void;
  /** On the host: writes its value, a 32-bit integer, or one of a lever's positions. That is not a use. */
  setValue(interactable: InteractableId, value: number): void;
  /** The host's direct calls. */
  readonly host: InteractableHost;
}
