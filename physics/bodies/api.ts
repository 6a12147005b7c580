import type { BodyId, Listenable, Pose, Quat, Vec3 } from "../../common/mod.ts";
import type { Shape } from "../shapes/shape.ts";
import type { Motion, Queries } from "../world.ts";

/** The settings of `bodies()`. */
export interface BodiesOptions {
  /** A body below this height has fallen out of the world. ±1,000,000 m; default -200. */
  fallLimit?: number;
}

/** A body to spawn. */
export interface BodyOptions {
  /** What it collides as. */
  shape: Shape;
  /** Where it starts. */
  position: Vec3;
  /** Default: no turn. */
  rotation?: Quat;
  /** The game's name for this sort of body, by which each peer picks its mesh. Default `"body"`. */
  kind?: string;
  /** 0.01 to 1,000,000 kg. Default 10. */
  mass?: number;
  /** Whether the host moves it with `move`, like a lift, instead of simulating it. Default false. */
  kinematic?: boolean;
  /** Up to 1,000 m/s on each axis. Default: still. */
  velocity?: Vec3;
  /** 0 to 10. Default 0.6. */
  friction?: number;
  /** 0 to 1. Default 0. */
  restitution?: number;
  /** Its own bits, 0 to 0x7fff. Default 1. */
  layer?: number;
  /** The layers that it collides with, 0 to 0x7fff. Default: all. */
  mask?: number;
  /** In its own frame. Default: its origin. */
  centreOfMass?: Vec3;
  /** How quickly each velocity dies away: 0 to 10 a second. Default: `linear` 0, `angular` 0.05. */
  damping?: { linear?: number; angular?: number };
  /** The world's axes that it cannot move along, and those that it cannot turn about. Default: none. */
  locked?: { position?: readonly ("x" | "y" | "z")[]; rotation?: readonly ("x" | "y" | "z")[] };
}

/** The lasting facts of a body, the same on every peer. */
export interface BodyInfo extends
  Readonly<
    Required<Omit<BodyOptions, "position" | "rotation" | "velocity" | "damping" | "locked">>
  > {
  /** Per second. */
  readonly damping: Readonly<Required<NonNullable<BodyOptions["damping"]>>>;
  /** The world's axes that it cannot move along, and those that it cannot turn about. */
  readonly locked: Readonly<Required<NonNullable<BodyOptions["locked"]>>>;
  /** Whether a feature has taken it out of the simulation, as carrying does. */
  readonly suspended: boolean;
}

/** What `room.bodies` announces. */
export interface BodyEvents {
  /** A body is new to this peer. A late joiner hears of every one. */
  spawned: { readonly body: BodyId; readonly info: BodyInfo };
  /** A body is gone. */
  removed: { readonly body: BodyId; readonly info: BodyInfo };
  /** A body fell out of the world. `removed` follows. */
  "fell-out": { readonly body: BodyId };
}

/** Rigid bodies: simulated on the host, and shown everywhere. */
export interface Bodies extends Listenable<BodyEvents> {
  /** Every body. */
  ids(): Iterable<BodyId>;
  /** A body's lasting facts, or `undefined` for a stale id. */
  get(body: BodyId): BodyInfo | undefined;
  /** Where to draw a body now. It fills and returns `out`, or gives `undefined` for a stale id. */
  pose(body: BodyId, out?: Pose): Pose | undefined;
  /** How a body moves. On a client it is judged from its recent poses. */
  motion(body: BodyId): Motion | undefined;
  /** Whether a body is at rest, and so sends nothing. */
  isResting(body: BodyId): boolean;

  /** On the host: adds a body. */
  spawn(options: BodyOptions): BodyId;
  /** On the host: removes a body. */
  remove(body: BodyId): void;
  /** On the host: has a kinematic body glide here during the next tick, carrying what is on it. */
  move(body: BodyId, to: { position: Vec3; rotation?: Quat }): void;
  /** On the host: puts a body somewhere at once, at rest. No peer sees it glide. */
  teleport(body: BodyId, to: { position: Vec3; rotation?: Quat }): void;
  /** On the host: sets a dynamic body's velocities. One that is left out is kept. */
  setMotion(body: BodyId, motion: Partial<Motion>): void;
  /** On the host: applies N·s at a point in the world, or at the centre of mass. */
  applyImpulse(body: BodyId, impulse: Vec3, point?: Vec3): void;
  /** On the host: changes a body's mass. */
  setMass(body: BodyId, mass: number): void;

  /** For features that build on bodies. */
  readonly seam: BodySeam;
}

/** What the host does to a body, told to a feature first so that it can let go in the same tick. */
export interface BodyHooks {
  /** The body is about to be removed. */
  "before-remove"(body: BodyId): void;
  /** Host code is about to move it, teleport it or set its motion. */
  "before-move"(body: BodyId): void;
  /** The body has been teleported. */
  teleported(body: BodyId): void;
}

/** A feature's part in the rigid body step. */
export interface Substepper {
  /** Whether every body must stay as it is this tick, as while there is no level under them. */
  pauses?(): boolean;
  /** Runs once a tick, after every `prepare` step and before `wanted`. */
  start?(): void;
  /** How many substeps it needs this tick. It is asked once a tick. */
  wanted?(): number;
  /** Runs before each substep. */
  before?(seconds: number): void;
  /** Runs after each substep. */
  after?(seconds: number): void;
}

/** A limit on how far a body can be taken, such as a rope to a wall. */
export interface Tether {
  /** The point in the world that does not give. */
  readonly anchor: Vec3;
  /** The tied point, in the body's own frame. */
  readonly local: Vec3;
  /** The furthest apart that the two can be, in metres. */
  readonly length: number;
}

/** @internal Where a feature that simulates some bodies ahead of the host says that they are. */
export interface Foresight {
  /** For the pawn whose step is under way, in place of where its player saw the body. */
  seen(body: BodyId, tick: number): Pose | undefined;
  /** Where to draw it, before any feature's `drawWith`. */
  drawn(body: BodyId, usual: Pose): Pose;
}

/** What other features build on. */
export interface BodySeam {
  /** The height below which things have fallen out of the world, in metres. */
  readonly fallLimit: number;
  /** Where a body was on a recent tick, rounded as every peer has it. */
  poseAt(body: BodyId, tick: number): Pose | undefined;
  /** Where a body is in this peer's simulation, whatever is drawn. */
  present(body: BodyId): Pose | undefined;
  /** A number that changes each time that a body is teleported. */
  generation(body: BodyId): number | undefined;
  /**
   * The level, with the bodies near `around` as a player saw them on `tick`, less those that
   * `hides` names. The host and that player get the same answers. It is good for the present tick.
   * Near is within `range`, 5 m by default.
   */
  seenAt(tick: number, around: Vec3, hides?: (body: BodyId) => boolean, range?: number): Queries;
  /** On the host: takes a body out of the simulation and of all queries. It sends nothing meanwhile. */
  suspend(body: BodyId): void;
  /** On the host: puts a suspended body back as it was before, at a new place. */
  resume(body: BodyId, pose: Pose, motion: Motion): void;
  /** On any peer: tells of each body that moves, changes or goes, and the tick on which it does. */
  watch(notice: (body: BodyId, tick: number) => void): void;
  /** Has a feature say where some bodies are drawn. It is given where they would be otherwise. */
  drawWith(draw: (body: BodyId, usual: Pose) => Pose | undefined): void;
  /**
   * Has a feature say where the bodies that it has taken out of the simulation are, for `present`,
   * and how fast they move, for `motion`.
   */
  locateWith(
    locate: (body: BodyId) =>
      | Pose & {
        /** In m/s. Without it the body is taken to be still. */
        velocity?: Vec3;
      }
      | undefined,
  ): void;
  /** Has a feature say what some bodies are tethered by. Every peer must give the same answer. */
  tetherWith(list: (body: BodyId) => readonly Tether[]): void;
  /** All that tethers a body. Whoever moves a suspended body keeps it within these. */
  tethers(body: BodyId): Tether[];
  /** Subscribes to what the host is about to do. */
  hook<Name extends keyof BodyHooks>(name: Name, hook: BodyHooks[Name]): void;
  /** @internal During set-up. */
  foreseeWith(foresight: Foresight): void;
  /** @internal On a client: has its engine simulate these, and gives those of them that it can. */
  simulate(bodies: readonly BodyId[]): BodyId[];
  /** @internal Whether this peer's engine simulates a body. */
  isSimulated(body: BodyId): boolean;
  /** @internal Applies N·s to a body, if this peer's engine simulates it. */
  impel(body: BodyId, impulse: Vec3, point: Vec3): void;
  /** Takes part in the host's rigid body step. */
  substep(substepper: Substepper): void;
  /** @internal The same for the constraint solver, which comes last, so that it feels every load. */
  solveWith(solver: Substepper): void;
  /** @internal On the host: where `move` has asked a body to be by the end of the coming step. */
  destination(body: BodyId): Pose | undefined;
}
