import type { BodyId, Id, Listenable, Pose, Vec3 } from "../../common/mod.ts";

/** Names a joint. */
export type JointId = Id<"joint">;

/**
 * What a joint leaves free. A `hinge` turns about its axis, a `slider` moves along it, a `ball`
 * turns every way, and a `fixed` joint does nothing.
 */
export type JointKind = "hinge" | "slider" | "ball" | "fixed";

/** What the host can change in mid-game. `null`, the default, means none. */
export interface JointSettings {
  /** The range of a hinge's or a ball's angle in radians, or of a slider's travel in metres. */
  limits?: {
    /** The least. */
    min: number;
    /** The greatest. */
    max: number;
  } | null;
  /** For a ball: the most that it tilts from its axis. 0.01 to 3 radians. */
  cone?: number | null;
  /** Drives the angle or the travel. At a speed of 0 it is a brake. */
  motor?: {
    /** ±100 rad/s, or m/s for a slider. */
    speed: number;
    /** Where it stalls: in N·m, or N for a slider. */
    force: number;
  } | null;
  /** Pulls the angle or the travel towards `rest`, and a ball back to its axis too. */
  spring?: {
    /** In N·m/rad, or N/m for a slider. Default 0. */
    stiffness?: number;
    /** In N·m·s/rad, or N·s/m for a slider. Default 0. */
    damping?: number;
    /** The angle or travel at which it does not pull. Default 0. */
    rest?: number;
  } | null;
  /** The force that breaks it, in N. */
  breakForce?: number | null;
  /** The torque about its point that breaks it, in N·m. */
  breakTorque?: number | null;
}

/** A joint to spawn. Its angle or travel is 0 as the bodies now stand. */
export interface JointOptions extends JointSettings {
  /** What it leaves free. */
  kind: JointKind;
  /** The body that it holds. */
  body: BodyId;
  /** What it holds that body to. Default: the world. */
  to?: BodyId | null;
  /** In the world. A hinge and a ball need one. Default: the body's position. */
  point?: Vec3;
  /** In the world, of any length. A hinge and a slider need one. Default: from `point` to the body. */
  axis?: Vec3;
  /** Whether the two bodies collide with each other. Default false. */
  collide?: boolean;
}

/** The lasting facts of a joint, the same on every peer. */
export interface JointInfo extends Readonly<Required<Omit<JointOptions, "point" | "axis">>> {
  /** The spring, with its defaults filled in. */
  readonly spring: Required<NonNullable<JointSettings["spring"]>> | null;
  /** The joint's point in the frame of `body`, turned so that X is its axis. */
  readonly bodyFrame: Pose;
  /** The same in the frame of `to`, or in the world. */
  readonly toFrame: Pose;
}

/** What `room.joints` announces. */
export interface JointEvents {
  /** A joint is new to this peer. A late joiner hears of every one. */
  spawned: { readonly joint: JointId; readonly info: JointInfo };
  /** A joint is gone: it was removed, it broke, or one of its bodies is gone. */
  removed: { readonly joint: JointId; readonly info: JointInfo };
  /** A joint was overloaded, or its bodies were put too far apart. `removed` follows. */
  broke: { readonly joint: JointId; readonly reason: "force" | "torque" | "separated" };
}

/** Joints between bodies: simulated on the host, and readable everywhere. */
export interface Joints extends Listenable<JointEvents> {
  /** Every joint. */
  ids(): Iterable<JointId>;
  /** The joints on a body. */
  of(body: BodyId): JointId[];
  /** A joint's lasting facts, or `undefined` for a stale id. */
  get(joint: JointId): JointInfo | undefined;
  /**
   * In radians, as drawn: how far `body` has turned about the axis, right-handed. A hinge counts
   * whole turns, and a ball reads within ±π. Other kinds and stale ids give `undefined`.
   */
  angle(joint: JointId): number | undefined;
  /** In metres, as drawn: how far a slider has gone along its axis. Otherwise `undefined`. */
  travel(joint: JointId): number | undefined;
  /** In radians, as drawn: how far a ball leans from its axis. Otherwise `undefined`. */
  tilt(joint: JointId): number | undefined;

  /** On the host: adds a joint. */
  spawn(options: JointOptions): JointId;
  /** On the host: removes a joint. */
  remove(joint: JointId): void;
  /** On the host: changes a joint's settings. One that is left out is kept. */
  set(joint: JointId, settings: JointSettings): void;
  /** On the host: the N and N·m that it bore in the last tick in which it was awake. */
  load(joint: JointId): { force: number; torque: number };
}
