// What other features see of pawns. A pawn's state is a set of *parts*, which are saved, compared
// and replayed together. Code that changes them runs in a `PawnStep`, the same on the host and on
// the owner's machine, and reads nothing that the two do not share.

import type { BodyId, Listenable, PawnId, PlayerId, Unsubscribe, Vec3 } from "../common/mod.ts";
import type { Button, Field, Fields, Input, Turn, Values } from "../net/mod.ts";
import type { ConvexShape, Drive, Queries } from "../physics/mod.ts";
import type { Look, PawnInfo, PawnQueries } from "./pawn.ts";

/** The part that every pawn has. */
export interface PawnMotion extends Readonly<Look> {
  /** Of its feet, with moving bodies as they were on the step's `viewTick`. */
  readonly position: Vec3;
  /** In m/s, relative to its footing. */
  readonly velocity: Vec3;
  /** At most 24 characters. */
  readonly mode: string;
  /** The body that it stands on, and its position in that body's frame. */
  readonly footing: { readonly body: BodyId; readonly local: Vec3 } | null;
  /** @internal The pawn that it stands on, and its position from the top of that pawn. */
  readonly carrier: { readonly pawn: PawnId; readonly local: Vec3 } | null;
}

/** The input that every pawn has, on one tick. */
export interface PawnControls extends Readonly<Look> {
  /** From -1 to 1. */
  readonly forward: number;
  /** From -1 to 1. */
  readonly right: number;
  /** The jump button. */
  readonly jump: Button;
  /** Whether to run. */
  readonly sprint: boolean;
  /** Whether to crouch. */
  readonly crouch: boolean;
}

/** A declared part of every pawn's state. */
export interface Part<T> {
  /** Unique among parts. */
  readonly name: string;
  /** Its type. Each pawn, and each new controller, starts from the field's initial value. */
  readonly field: Field<T>;
}

/** A pawn's state, to read. */
export interface PawnReading {
  /** Which pawn. */
  readonly pawn: PawnId;
  /** Its lasting facts. */
  readonly info: PawnInfo;
  /** Where it is, and how it moves. */
  readonly motion: PawnMotion;
  /** The kind of ride that it is on. */
  readonly riding: string | null;
  /** What its parts together scale its top speed and acceleration by. */
  readonly speedFactor: number;
  /** Whether some part says that it holds something. */
  readonly isLaden: boolean;
  /** Whether some part, such as a ride, says that it may not grab, drop or throw. */
  readonly handsBusy: boolean;
  /** Where it looks from. */
  readonly eye: Vec3;
  /** The unit vector that it looks along. */
  readonly direction: Vec3;
  /** A socket's place by its declared offset, or the pawn's position without such a socket. */
  socket(name: string): Vec3;
  /** One part. */
  get<T>(part: Part<T>): T;
}

/** A pawn's state, to change: during one input frame, or for one call on the host. */
export interface PawnStep extends PawnReading {
  /** Only on the `host` may a step write tables. A `replay` must have no effect outside the parts. */
  readonly role: Turn["role"];
  /** Whether the player's own machine has already let this frame's requests through. */
  readonly vetted: boolean;
  /** The number of the player's input frame, or `null` for the host's own doing. */
  readonly frame: number | null;
  /** The fixed time step. */
  readonly seconds: number;
  /** The tick that the player was seeing. */
  readonly viewTick: number;
  /** @internal How far what it stands on has carried it in this step. */
  readonly carriedBy: Vec3;
  /** @internal Whether it is a character that can meet no body where it now is. */
  readonly isClearOfBodies: boolean;
  /** The level, and nearby bodies as the player saw them, less those that the pawn passes through. */
  readonly world: Queries;
  /** The standard input. */
  readonly controls: PawnControls;
  /** Where `controls` ask it to go: level, in the world's frame, no longer than 1. */
  readonly wish: Vec3;
  /** A feature's own input. It is neutral for a pawn that no player controls. */
  input<T>(input: Input<T>): T;
  /** Sets a part, rounded as it travels. */
  set<T>(part: Part<T>, value: T): void;
  /** Changes the motion. This is for bridges; all others go through `follow`. */
  move(change: Partial<PawnMotion>): void;
  /** Asks the bridge to take the pawn to `target` with this velocity. Returns where it got to. */
  follow(target: Vec3, velocity: Vec3): Vec3;
  /** Where its shape gets to from `from` toward `to`: a capsule slides, another shape stops. */
  slide(from: Vec3, to: Vec3): Vec3;
  /** Applies N·s to a body, once, on the host. With `prediction()` its player sees that at once. */
  pushBody(body: BodyId, impulse: Vec3, point: Vec3): void;
}

/** What a part does besides being kept. */
export interface PartOptions<T> {
  /** Runs on each of the pawn's steps, after it has moved. */
  step?(step: PawnStep, value: T): void;
  /** Scales the pawn's top speed and acceleration. All parts' factors are multiplied. */
  speedFactor?(value: T): number;
  /** Whether the pawn stays where it is on this step, whatever its bridge or its ride would do. */
  waits?(value: T, step: PawnStep): boolean;
  /** Whether the pawn's queries leave this body out. */
  passesThrough?(value: T, body: BodyId): boolean;
  /** Whether this part has the pawn holding something. */
  laden?(value: T): boolean;
  /** Whether this part keeps the pawn from grabbing, dropping and throwing. */
  busiesHands?(value: T): boolean;
}

/** An activity's own reasons for ending, and the two that any may end with. */
export type ActivityEnding<Reason extends string> =
  | Reason
  /** The player was lost, or the pawn was removed or changed hands. */
  | "owner-lost"
  /** This peer announced a start that the host did not make. */
  | "undone";

/** How an activity is declared. */
export interface ActivityOptions<S extends Fields, Reason extends string>
  extends PartOptions<Values<S> | null> {
  /** What every peer knows of one while it lasts. */
  row: S;
  /** How it can end. */
  reasons: readonly Reason[];
  /** Whether two rows tell of the same thing, such as the same rope. Default: they are equal. */
  same?(a: Values<S>, b: Values<S>): boolean;
  /**
   * Whether the same thing can be only one pawn's at a time. A prediction is then undone before
   * another pawn's start is announced. The request's check must still refuse a second. A function decides for each row. Default false.
   */
  exclusive?: boolean | ((row: Values<S>) => boolean);
  /** On the host: runs whenever one has ended, for whatever reason, to undo what its start did. */
  cleanUp?(step: PawnStep, row: Values<S>, reason: NoInfer<ActivityEnding<Reason>>): void;
}

/** What an activity announces. On every peer, a pawn's starts and ends alternate. */
export interface ActivityEvents<Row, Reason extends string> {
  /** The owner hears it as it is predicted, and not again. A late joiner hears each in progress. */
  began: {
    readonly pawn: PawnId;
    readonly row: Row;
    /** Whether it began out of this peer's sight, so that its start is not to be animated. */
    readonly inProgress: boolean;
  };
  /** One for each `began`. */
  ended: { readonly pawn: PawnId; readonly row: Row; readonly reason: ActivityEnding<Reason> };
}

/**
 * Something that a pawn does for a while, such as holding or riding. It is a part, which its owner
 * predicts; a table, which every peer reads; and a pair of events.
 */
export interface Activity<Row, Reason extends string>
  extends Part<Row | null>, Listenable<ActivityEvents<Row, Reason>> {
  /** What a pawn is doing as this peer shows it, which for its own pawn is as predicted. */
  current(pawn: PawnId): Row | undefined;
  /** Every pawn that is doing it, as this peer shows it. */
  entries(): [PawnId, Row][];
  /** Starts it. The pawn must not be doing it already. */
  begin(step: PawnStep, row: Row): void;
  /** Changes its row, with no event. */
  amend(step: PawnStep, row: Row): void;
  /** Ends it, if the pawn is doing it. */
  end(step: PawnStep, reason: Reason | "owner-lost"): void;
}

/** A ride's own reasons for ending, and those that any ride may end with. */
export type RideEnding<Reason extends string> = Reason | "bridge-lost" | "teleported";

/** How a kind of ride is declared. */
export interface RideOptions<S extends Fields, State extends Fields, Reason extends string>
  extends Omit<ActivityOptions<S, RideEnding<Reason>>, "step" | "reasons"> {
  /** How it can end, besides the ways that all rides can. */
  reasons: readonly Reason[];
  /** What changes from tick to tick. Only the owner and the host have it. */
  state: State;
  /**
   * One tick, in place of the bridge's own movement. It calls `step.follow`, may end the ride, and
   * returns the next state. On a client, what the row names may not have arrived yet.
   */
  step(step: PawnStep, row: Values<S>, state: Values<State>): Values<State>;
}

/** A kind of ride: an activity that moves the pawn, through its bridge. A pawn has one at a time. */
export interface Ride<Row, State, Reason extends string>
  extends Omit<Activity<Row, RideEnding<Reason>>, "begin" | "end"> {
  /** Its changing state. */
  readonly state: Part<State | null>;
  /** Starts it. The pawn must not be riding. */
  begin(step: PawnStep, row: Row, state: State): void;
  /** Ends it. The pawn leaves with `velocity`, or else with the one that the ride last asked for. */
  end(step: PawnStep, reason: RideEnding<Reason> | "owner-lost", velocity?: Vec3): void;
}

/** What a trait announces. */
export interface TraitEvents<T> {
  /** What this peer shows is different. A late joiner, and a pawn's removal, count from and to the initial value. */
  changed: { readonly pawn: PawnId; readonly value: T; readonly previous: T };
}

/**
 * A lasting fact about a pawn, such as what it owns. Its owner predicts it and every peer reads it.
 * Unlike other parts, it stays with the pawn when its player is lost or it changes hands.
 */
export interface Trait<T> extends Part<T>, Listenable<TraitEvents<T>> {
  /** As this peer shows it, which for its own pawn is as predicted. A stale id gives the initial value. */
  current(pawn: PawnId): T;
  /** Changes it. `step.set` would tell nobody else. */
  change(step: PawnStep, value: T): void;
}

/** How a cue is declared. */
export interface CueOptions<T> {
  /** Whether the host's cue confirms a predicted one from about the same frame. Default: it does. */
  same?(predicted: T, confirmed: T): boolean;
}

/** Something that a step does once and others should notice, such as a shot. */
export interface Cue<T> {
  /**
   * The owner hears it at once and not again; the others hear it from the host. A replay is silent.
   * `audience` narrows it from everyone to the host, or to the pawn's owner.
   */
  fire(step: PawnStep, value: T, audience?: "everyone" | "host" | "owner"): void;
  /** Calls `listener` for each. */
  on(listener: (value: T, pawn: PawnId) => void): Unsubscribe;
}

/** What joins one sort of movement code to the kit. Any state of its own is a part. */
export interface Bridge {
  /** True if it can drive this pawn; else false, or the reason why not. */
  accepts(pawn: Omit<PawnInfo, "bridge">): boolean | string;
  /** @internal Whether its own physics meets moving bodies, so that the kit must not push it aside. */
  readonly hasOwnPhysics?: boolean;
  /** One tick of free movement, scaled by `step.speedFactor`. It ends by calling `step.move`. */
  step(step: PawnStep): void;
  /** Where the pawn gets to when something else moves it toward `target`. */
  follow(step: PawnStep, target: Vec3): Vec3;
  /** Runs in place of `step` while the pawn waits, as for a level to load. */
  wait?(step: PawnStep): void;
  /** The pawn is on its own again, after a ride or a teleport. Its velocity is already set. */
  leave?(step: PawnStep): void;
}

/** What the host does to a pawn, told to a feature in the same tick. */
export interface PawnHooks {
  /** The pawn is about to be removed. Its activities have ended. */
  "before-remove"(pawn: PawnId): void;
  /** The pawn has changed hands. Its activities have ended, and its parts are reset. */
  "control-changed"(pawn: PawnId, player: PlayerId | null): void;
  /** The pawn has been teleported. */
  teleported(pawn: PawnId): void;
}

/** @internal What a pawn's hands do in one frame to a rope that moves a load. */
export type HaulForecast = (
  step: PawnStep,
  rope: {
    /** From the hand along the rope, of unit length. */
    readonly inward: Vec3;
    /** In metres. */
    readonly slack: number;
    /** In kg. */
    readonly load: number;
    /** In seconds: how far in the past the player sees what it does not predict. */
    readonly lag: number;
    /** As the host last had it. */
    readonly drive: Drive;
  },
) => {
  readonly drive: Drive; /** The metres of slack that they take in. */
  readonly taken: number;
};

/** What other features build on. The first six are declarations, for a feature's `setup`. */
export interface PawnSeam {
  /** Declares state that a pawn's owner predicts. */
  part<T>(name: string, field: Field<T>, options?: PartOptions<T>): Part<T>;
  /** Declares something that a pawn does for a while. */
  activity<const S extends Fields, const Reason extends string>(
    name: string,
    options: ActivityOptions<S, Reason>,
  ): Activity<Values<S>, Reason>;
  /** Declares a kind of ride. While it lasts, `kind` is the pawn's mode. */
  ride<const S extends Fields, const State extends Fields, const Reason extends string>(
    kind: string,
    options: RideOptions<S, State, Reason>,
  ): Ride<Values<S>, Values<State>, Reason>;
  /** Declares a predicted event. */
  cue<const S extends Fields>(
    name: string,
    fields: S,
    options?: CueOptions<Values<S>>,
  ): Cue<Values<S>>;
  /** Declares a lasting fact about each pawn, which its owner predicts. */
  trait<T>(name: string, field: Field<T>): Trait<T>;
  /** Declares a bridge. A game's bridges are offered each pawn before the built-in ones. */
  bridge(kind: string, bridge: Bridge): void;
  /** Subscribes to what the host does to pawns. */
  hook<Name extends keyof PawnHooks>(name: Name, hook: PawnHooks[Name]): void;

  /** @internal During set-up: says how `prediction()` is to tell what a pawn does to a rope in hand. */
  forecastHaulsWith(forecast: HaulForecast): void;
  /** @internal On a client with `prediction()`: brings a body into its island if it can, and says whether it is there. */
  enlist(step: PawnStep, body: BodyId): boolean;

  /** The step for the pawn that a frame's player controls, for a request's check and effect. */
  stepFor(turn: Turn): PawnStep | undefined;
  /** On the host: changes a pawn outside its input frames. A stale id throws. */
  edit<T>(pawn: PawnId, change: (step: PawnStep) => T): T;
  /** A pawn's state where this peer has it: any on the host, and a client's own as predicted. */
  read(pawn: PawnId): PawnReading | undefined;
  /** Where a pawn, or one of its sockets, was on a recent tick, rounded as every peer has it. */
  positionAt(pawn: PawnId, tick: number, socket?: string): Vec3 | undefined;
  /** @internal On the host: where a pawn is among the bodies as they now are, not as its player saw them. */
  present(pawn: PawnId): Vec3 | undefined;
  /** @internal Has a feature draw other players' pawns away from `usual`, their place on the delayed clock. */
  shiftWith(shift: (pawn: PawnId, usual: Vec3) => Vec3 | undefined): void;
  /** @internal How far from its place on the delayed clock a pawn is drawn. */
  shiftOf(pawn: PawnId): Vec3;
  /** Queries against the pawns where they were on a recent tick: all, or those that `includes` passes. */
  queriesAt(tick: number, includes?: (pawn: PawnId) => boolean): PawnQueries;
  /** What a pawn collides as in a mode, and how far the shape's centre is above its position. */
  shapeOf(pawn: PawnInfo, mode?: string): { readonly shape: ConvexShape; readonly rise: number };
}
