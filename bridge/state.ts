import {
  type BodyId,
  describe,
  lerp,
  type PawnId,
  type PlayerId,
  type Pose,
  RopekitError,
  vec,
  type Vec3,
  wrapAngle,
} from "../common/mod.ts";
import {
  checkedField,
  type Field,
  field,
  type Input,
  type Net,
  type NetEvent,
  type Stream,
  type Table,
} from "../net/mod.ts";
import {
  type Bodies,
  type ConvexShape,
  convexShapeRule,
  type PhysicsWorld,
} from "../physics/mod.ts";
import type { PawnEvents } from "./api.ts";
import type { Push } from "./contact/pushes.ts";
import type { Step } from "./step/step.ts";
import type { Crush } from "./step/crush.ts";
import type { Look, PawnInfo } from "./pawn.ts";
import { controlFields } from "./step/controls.ts";
import { Facing } from "./step/facing.ts";
import { partOf, type Parts } from "./step/parts.ts";
import type {
  Bridge,
  HaulForecast,
  Part,
  PartOptions,
  PawnControls,
  PawnMotion,
  PawnStep,
} from "./seam.ts";
import { AXES, MAX_SOCKETS, MAX_SPEED, type PawnSettings } from "./settings.ts";
import { SlowdownWatch } from "./bridges/slowdown_watch.ts";

export { partOf, type Parts };

/** What the host tells a pawn's owner: its parts, after this input frame. */
export interface Report {
  readonly frame: number;
  readonly parts: Parts;
}

/** What the host tells everyone else. */
export interface PawnPose extends Readonly<Look> {
  readonly position: Vec3;
  readonly mode: string;
  /** The pawn that it stands on, or hopped from. */
  readonly carrier: PawnId | null;
}

/** What the pawn's step needs of each kind of ride. */
export interface RideKind {
  readonly kind: string;
  readonly part: Part<unknown>;
  step(step: PawnStep): void;
  interrupt(step: PawnStep, reason: "bridge-lost" | "teleported"): void;
}

/** What the host needs of each activity and trait. */
export interface ActivityKind {
  abandon(step: PawnStep): void;
  /** On a new host, and for a new controller: makes the part agree with the table. */
  restore(step: PawnStep): void;
  forget(pawn: PawnId): void;
}

/** The part that `prediction()` takes in pawns' work. */
export interface Islands {
  /** Runs a pawn's step among the bodies of its island, and on a client then steps those. */
  around(step: Step, advance: () => void): void;
  /** On the host, once the bodies have moved: writes each island into its pawn's parts. */
  report(): void;
  /** Where this client's island draws a body. A feature may then move it, even to the pawn's hand. */
  drawn(body: BodyId): Pose | undefined;
  /** On a client: brings a body into its island if it can, and says whether it is there. */
  enlist(step: PawnStep, body: BodyId): boolean;
  /** A step has given a body an impulse. */
  nudge(step: PawnStep, body: BodyId): void;
}

/** Every step asks each part for these, which is much faster when all parts have the same keys. */
const NO_OPTIONS = {
  step: undefined,
  speedFactor: undefined,
  waits: undefined,
  passesThrough: undefined,
  laden: undefined,
  busiesHands: undefined,
};

/** All that peers share about pawns, and all that features have declared for them. */
export class PawnState {
  readonly rows: Table<PawnId, PawnInfo>;
  readonly poses: Stream<PawnId, PawnPose>;
  readonly reports: Stream<PawnId, Report>;
  readonly fellOut: NetEvent<{ pawn: PawnId }>;
  readonly struck: NetEvent<PawnEvents["struck"]>;
  readonly crushed: NetEvent<PawnEvents["crushed"]>;
  readonly controls: Input<PawnControls>;
  readonly motion: Part<PawnMotion>;
  readonly crush: Part<Crush | null>;
  readonly facing: Facing;
  readonly slowdownWatch: SlowdownWatch;

  readonly parts: (Part<unknown> & PartOptions<unknown>)[] = [];
  /** The parts that tell how a pawn moves, which stay as they are when it changes hands. */
  readonly lastingParts: Part<unknown>[] = [];
  readonly rides: RideKind[] = [];
  readonly activities: ActivityKind[] = [];
  readonly bridges: Map<string, Bridge> = new Map();
  islands: Islands | undefined;
  forecastHaul: HaulForecast | undefined;
  /** What pawns have pushed since the bodies last moved. */
  readonly pushes: Push[] = [];
  /** On the host: where a pawn is at this moment of the tick. */
  presentOf: (pawn: PawnId) => PawnPose | undefined = () => undefined;

  readonly #byPlayer = new Map<PlayerId, PawnId>();
  #partsField: Field<Parts> | undefined;

  constructor(
    readonly net: Net,
    readonly bodies: Bodies,
    readonly physics: PhysicsWorld,
    readonly settings: PawnSettings,
  ) {
    const controls = controlFields(), mode = field.text(24);
    this.controls = net.input("controls", controls, { keep: ["yaw", "pitch"] });

    this.rows = net.table("pawns", {
      row: {
        player: field.nullable(field.id<PlayerId>()),
        kind: field.text(64),
        mass: field.number({ step: 0.01, min: 1, max: 10_000 }),
        shape: field.nullable(
          checkedField<ConvexShape>(4096, { kind: "sphere", radius: 0.5 }, convexShapeRule),
        ),
        bridge: field.nullable(field.text(64)),
        sockets: field.list(
          field.object({ name: field.text(64), offset: field.vector({ step: 0.001, limit: 100 }) }),
          MAX_SOCKETS,
        ),
        locked: field.object({ position: field.list(field.choice(AXES), 3) }),
      },
      limit: 1000,
    });
    this.rows.mirror((pawn, row, previous) => {
      if (previous && previous.player !== null && this.#byPlayer.get(previous.player) === pawn) {
        this.#byPlayer.delete(previous.player);
      }
      if (row && row.player !== null) this.#byPlayer.set(row.player, pawn);
    });

    const place = placeField(), pawn = field.id<PawnId>(), body = field.id<BodyId>();
    this.motion = this.declare(
      "motion",
      field.object({
        position: place,
        velocity: velocityField(),
        yaw: controls.yaw,
        pitch: controls.pitch,
        mode,
        footing: field.nullable(field.object({ body, local: place })),
        carrier: field.nullable(field.object({ pawn, local: place })),
      }),
    );
    this.crush = this.declare(
      "crush",
      field.nullable(field.object({ body, at: place, direction: place, local: place })),
    );

    this.lastingParts.push(this.motion, this.crush);
    this.facing = new Facing(net, this.declare.bind(this));
    this.slowdownWatch = new SlowdownWatch(net.log);

    this.fellOut = net.event("fell-out", { pawn });
    this.crushed = net.event("crushed", { pawn, body });
    this.struck = net.event("struck", {
      pawn,
      body,
      point: place,
      impulse: field.number({ step: 0.01, min: 0 }),
      velocity: velocityField(),
    });
    this.reports = net.stream("reports", {
      of: this.rows,
      // Each part was accepted as it was set.
      value: () =>
        field.object({
          frame: field.integer({ min: 0 }),
          parts: { ...this.partsField, accept: (parts: Parts) => parts },
        }),
      audience: (pawn, player) => this.rows.get(pawn)?.player === player,
    });
    this.poses = net.stream("poses", {
      of: this.rows,
      value: field.object({
        position: field.vector({ step: 1 / 256 }),
        yaw: field.angle(10),
        pitch: field.angle(9),
        mode,
        carrier: field.nullable(pawn),
      }),
      blend: blendPoses,
      audience: (pawn, player) => this.rows.get(pawn)?.player !== player,
      distance: (pawn, viewpoint) =>
        vec.distance(this.poses.sample(pawn)!.value.position, viewpoint),
      // A player turns without warning, so a longer gap is drawn as a corner cut.
      deadline: 0.1,
    });
  }

  /** The field of all parts together. Reading it closes the list of parts. */
  get partsField(): Field<Parts> {
    return this.#partsField ??= field.object(
      Object.fromEntries(this.parts.map((part) => [part.name, part.field])),
    );
  }

  declare<T>(name: string, type: Field<T>, options: PartOptions<T> = {}): Part<T> {
    this.requireSetUp("part", name, this.parts.some((part) => part.name === name));
    const part = { ...NO_OPTIONS, ...options, name, field: type };
    this.parts.push(part);
    return part;
  }

  requireSetUp(kind: string, name: string, isTaken: boolean): void {
    if (this.#partsField) {
      throw new RopekitError(
        "wrong-state",
        `A ${kind} can only be declared inside a feature's setup.`,
      );
    }
    if (isTaken) {
      throw new RopekitError("invalid-value", `The ${kind} ${describe(name)} is declared twice.`);
    }
  }

  pawnOf(player: PlayerId | null): PawnId | null {
    return player === null ? null : this.#byPlayer.get(player) ?? null;
  }

  motionOf(parts: Parts): PawnMotion {
    return partOf(parts, this.motion);
  }
}

export function placeField(): Field<Vec3> {
  return field.vector({ step: 1 / 8192 });
}

export function velocityField(): Field<Vec3> {
  return field.vector({ step: 1 / 1024, limit: MAX_SPEED });
}

function blendPoses(from: PawnPose, to: PawnPose, t: number): PawnPose {
  return {
    position: vec.lerp(from.position, to.position, t),
    yaw: from.yaw + wrapAngle(to.yaw - from.yaw) * t,
    pitch: lerp(from.pitch, to.pitch, t),
    mode: t < 0.5 ? from.mode : to.mode,
    // From the first sign of it to the last, so that the one below is never blocked.
    carrier: to.carrier ?? from.carrier,
  };
}
