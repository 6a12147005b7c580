// The two ways for a game to keep its own movement code.

import type { BodyId, PawnId, Vec3 } from "../../../common/mod.ts";
import type { Fields, InputChange, Values } from "../../../net/mod.ts";
import type { Queries } from "../../../physics/mod.ts";
import type { PawnInfo } from "../../pawn.ts";
import type { PawnControls } from "../../seam.ts";

/** What every mover has. */
export interface Movement {
  /** Of its feet, or of its centre if it has a shape of its own. */
  readonly position: Vec3;
  /** In m/s, relative to a body that it stands on. Rides and pushes change it between steps. */
  readonly velocity: Vec3;
  /** For animation, on every peer. At most 24 characters; `"falling"` after a ride or a teleport. */
  readonly mode: string;
}

/** What a controller's step is given besides its state. */
export interface ControllerTick<Input> {
  /** Which pawn. */
  readonly pawn: PawnId;
  /** The controller's own input. It is neutral for a pawn that no player controls. */
  readonly input: Input;
  /** What was given to `pawns.input` or `pawns.drive`, with the direction of view. */
  readonly controls: PawnControls;
  /** Where `controls` ask it to go: level, in the world's frame, no longer than 1. */
  readonly wish: Vec3;
  /** The fixed time step. */
  readonly seconds: number;
  /** What to scale top speed and acceleration by. It is below 1 under a load. */
  readonly speedFactor: number;
  /** What pushes, ropes, lifts and a ride's end have added to `velocity` since the last step, in m/s. */
  readonly push: Vec3;
  /** Whether this step has been run before on this machine. If so, make no sound. */
  readonly isReplay: boolean;
  /** The level and nearby bodies, the same for the host and the owner. */
  readonly world: Queries;
  /** Where the pawn's shape gets to from `from` toward `to`: a capsule slides, another shape stops. */
  slide(from: Vec3, to: Vec3): Vec3;
  /** Applies N·s to a body, once, on the host. */
  pushBody(body: BodyId, impulse: Vec3, point: Vec3): void;
}

/** What both kinds of controller are declared with. */
export interface MoverOptions<Name extends string> {
  /** The key of its namespace on the room, and the kind of its bridge. */
  name: Name;
  /** Raise it when the movement changes, so that old and new builds do not meet. Default 1. */
  version?: number;
  /** True if it drives this pawn; else false, or the reason why not. Default: it drives all. */
  accepts?(pawn: Omit<PawnInfo, "bridge">): boolean | string;
}

/** What `controller()` takes. */
export interface ControllerOptions<Name extends string, Input extends Fields, State extends Fields>
  extends MoverOptions<Name> {
  /** Its own input, beside the standard one. Default: none. */
  input?: Input;
  /** All else that it remembers between steps. Default: nothing. */
  state?: State;
  /** One tick. The result must follow from the arguments alone, since it is run again in a replay. */
  step(
    state: Movement & Values<State>,
    tick: ControllerTick<Values<Input>>,
  ): NoInfer<Partial<Movement & Values<State>>>;
  /** Where the pawn gets to when a ride takes it toward `target`. Default: `tick.slide`. */
  follow?(
    state: Movement & Values<State>,
    target: Vec3,
    tick: ControllerTick<Values<Input>>,
  ): Vec3;
  /** What changes as the pawn is set down: by a spawn, a teleport or a ride's end. Default: nothing. */
  setDown?(state: Movement & Values<State>): NoInfer<Partial<Movement & Values<State>>>;
}

/** A game's predicted movement code, as its namespace on the room. */
export interface Controller<Input, State> {
  /** Sets this player's input. Each field holds until it is set again. */
  input(change: InputChange<Input>): void;
  /** A pawn's state where this peer has it: any on the host, and a client's own as predicted. */
  state(pawn: PawnId): (Movement & State) | undefined;
}

/** What `ownerMovement()` takes. */
export interface OwnerMovementOptions<Name extends string> extends MoverOptions<Name> {
  /** The fastest that it moves on the level, before the speed factor. 0.1 to 1,000 m/s. */
  maxSpeed: number;
  /** The fastest that it rises or falls. 0.1 to 1,000 m/s; default 60. */
  maxVerticalSpeed?: number;
}

/** What the kit asks of movement code that runs on the owner's machine alone. */
export interface MovementOrders {
  /** Go here at once: the pawn is new, riding, waiting, teleported, too fast or held by a rope. */
  readonly place: { readonly position: Vec3; readonly velocity: Vec3 } | null;
  /** To add to the velocity, in m/s. Each push is given once. */
  readonly push: Vec3;
  /** What to scale top speed by. The host holds the pawn to it. */
  readonly speedFactor: number;
}

/** Movement code that cannot be replayed, as its namespace on the room. */
export interface OwnerMovement {
  /**
   * Says where the game has moved this player's pawn. Call it each frame before `room.update`, and
   * do as the answer says. It gives `undefined` while the player has no pawn on this bridge.
   */
  report(movement: Omit<Movement, "mode"> & { readonly mode?: string }): MovementOrders | undefined;
}
