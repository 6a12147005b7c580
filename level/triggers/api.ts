import type { BodyId, Id, Listenable, PawnId, Quat, Vec3 } from "../../common/mod.ts";
import type { ConvexShape } from "../../physics/mod.ts";

/** Names a trigger volume. */
export type TriggerId = Id<"trigger">;

/** A trigger volume to spawn. */
export interface TriggerOptions {
  /** Its extent. Nothing collides with it. */
  shape: ConvexShape;
  /** Of its centre. */
  position: Vec3;
  /** Default: no turn. */
  rotation?: Quat;
  /** The game's name for it, such as `"checkpoint"`. Default `"trigger"`. */
  kind?: string;
  /** Whether it notices pawns. Default true. */
  pawns?: boolean;
  /** Whether it notices bodies, carried ones too. Default true. */
  bodies?: boolean;
  /** The layers of the bodies that it notices, 0 to 0x7fff. Default: all. */
  mask?: number;
}

/** The lasting facts of a trigger, the same on every peer. */
export type TriggerInfo = Readonly<Required<TriggerOptions>>;

/** Something inside a trigger. Exactly one of `pawn` and `body` is set. */
export interface Occupant {
  /** Which trigger. */
  readonly trigger: TriggerId;
  /** The trigger's kind, which can be read here even once the trigger has gone. */
  readonly kind: string;
  /** The pawn, if it is one. */
  readonly pawn: PawnId | null;
  /** The body, if it is one. */
  readonly body: BodyId | null;
}

/** What `room.triggers` announces. */
export interface TriggerEvents {
  /** A trigger is new to this peer. A late joiner hears of every one. */
  spawned: { readonly trigger: TriggerId; readonly info: TriggerInfo };
  /** A trigger is gone. All that was in it has `left`. */
  removed: { readonly trigger: TriggerId; readonly info: TriggerInfo };
  /** Some part of a pawn or a body is now inside. A late joiner hears of each that already is. */
  entered: Occupant;
  /** One for each `entered`, also when the occupant or the trigger is removed. */
  left: Occupant;
}

/** Volumes that notice what is in them. The host decides, once a tick, and every peer hears. */
export interface Triggers extends Listenable<TriggerEvents> {
  /** Every trigger. */
  ids(): Iterable<TriggerId>;
  /** A trigger's lasting facts, or `undefined` for a stale id. */
  get(trigger: TriggerId): TriggerInfo | undefined;
  /** What is in a trigger now, or `undefined` for a stale id. */
  occupants(trigger: TriggerId): Occupant[] | undefined;

  /** On the host: adds a trigger. There may be 1,000. */
  spawn(options: TriggerOptions): TriggerId;
  /** On the host: removes a trigger. */
  remove(trigger: TriggerId): void;
}
