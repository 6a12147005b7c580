// A joint as rows in an island's equations: a lock on each coordinate that its kind does not leave
// free, a spring on each that it does, and its limits and motor.

import { type BodyId, clamp } from "../../../common/mod.ts";
import type { Constraint, Substep } from "../../constraints/constraint.ts";
import type { Node } from "../../constraints/node.ts";
import type { Row } from "../../constraints/row.ts";
import type { JointInfo } from "../api.ts";
import { type Coordinate, Coordinates } from "./coordinates.ts";
import { Limit } from "./limit.ts";
import { Load } from "./load.ts";
import { Locks } from "./lock.ts";
import { JointMotor } from "./motor.ts";
import { type Course, Mount } from "./mount.ts";
import { type Part, type PartStep, SHORT_ARM } from "./part.ts";
import { Spring } from "./spring.ts";

/**
 * A joint gives by this many metres for each m/s² on its island's whole mass, and by as many radians
 * for the same at an arm of a metre. That shares a load between joints when one would do.
 */
const GIVE = 1e-6;

/**
 * A bearing's coefficient of friction, which ends every swing at last. One that turns is taken to be
 * as wide as the radius of gyration of its lighter body.
 */
const BEARING_FRICTION = 0.005;

export class JointConstraint implements Constraint {
  nodes: readonly Node[] = [];
  rows: readonly Row[] = [];
  readonly isJoint = true;
  readonly isReeling = false;
  readonly isOutrun = false;
  isDisturbed = true;
  force = 0;
  sag = 0;
  readonly load = new Load();

  readonly #coordinates: Coordinates;
  /** The one that limits and a motor act on. */
  readonly #main: Coordinate;
  readonly #shifts: Locks;
  readonly #turns: Locks;
  readonly #springs: readonly Spring[];
  #limit: Limit | undefined;
  #cone: Limit | undefined;
  #motor: JointMotor | undefined;
  #parts: readonly Part[] = [];

  readonly #step: PartStep = { seconds: 1, softness: 0, strain: 0, friction: 0 };
  /** In N·m, in the last substep. */
  #torque = 0;
  #hasRun = false;

  /** `position` is near a hinge's angle, and says how many turns it has made. */
  constructor(
    { kind }: JointInfo,
    position: number,
    private readonly courseOf: (body: BodyId) => Course,
  ) {
    const coordinates = this.#coordinates = new Coordinates(kind === "slider", kind === "hinge");
    const { shifts, twist, leans } = coordinates, turns = [twist, ...leans];
    const free = { hinge: [twist], slider: [shifts[0]], ball: turns, fixed: [] }[kind];
    const isLocked = (coordinate: Coordinate) => !free.some((other) => other === coordinate);

    this.#main = free[0] ?? twist;
    this.#main.value = position;
    this.#shifts = new Locks(shifts.filter(isLocked), false);
    this.#turns = new Locks(turns.filter(isLocked), true);
    this.#springs = free.map((coordinate) => new Spring(coordinate));
  }

  /** Its angle or travel, as the last substep began. */
  get position(): number {
    return this.#main.value;
  }

  /** In metres: how far it was pulled open, then. */
  get gap(): number {
    return this.#shifts.error;
  }

  /** Whether it has this body as a load. */
  moves(body: BodyId): boolean {
    return this.nodes.some((node) => node.body?.id === body);
  }

  /** Whether it has been solved since this was last asked. */
  takeHasRun(): boolean {
    const hasRun = this.#hasRun;
    this.#hasRun = false;
    return hasRun;
  }

  /** `nodes` are on `body` and on `to`. */
  define(info: JointInfo, nodes: readonly Node[]): void {
    const { limits, cone, motor, spring } = info, coordinates = this.#coordinates;
    this.nodes = nodes;
    this.isDisturbed = true;
    this.load.define(info);
    coordinates.body = new Mount(nodes[0], info.body, info.bodyFrame);
    coordinates.base = new Mount(nodes[1], info.to, info.toFrame);

    for (const part of this.#springs) {
      part.stiffness = spring?.stiffness ?? 0;
      part.damping = spring?.damping ?? 0;
      part.rest = part.coordinate === this.#main ? spring?.rest ?? 0 : 0;
    }
    this.#limit = limits ? Object.assign(this.#limit ?? new Limit(this.#main), limits) : undefined;
    this.#motor = motor
      ? Object.assign(this.#motor ?? new JointMotor(this.#main), motor)
      : undefined;
    this.#cone = cone
      ? Object.assign(this.#cone ?? new Limit(coordinates.tilt), { max: cone })
      : undefined;

    const optional = [this.#limit, this.#cone, this.#motor].flatMap((part) => part ?? []);
    const parts = [...this.#shifts.parts, ...this.#turns.parts, ...this.#springs, ...optional];
    if (parts.length === this.#parts.length && parts.every((part, i) => part === this.#parts[i])) {
      return;
    }
    this.#parts = parts;
    this.rows = parts.map(({ row }) => row);
  }

  startTick(seconds: number): void {
    const { body, base } = this.#coordinates;
    if (body.startTick(seconds, this.courseOf)) this.isDisturbed = true;
    if (base.startTick(seconds, this.courseOf)) this.isDisturbed = true;
    this.load.startTick(seconds);
  }

  mayActWithin(): boolean {
    return true;
  }

  shortenSubsteps(): void {}

  measure({ seconds }: Substep): void {
    const coordinates = this.#coordinates;
    coordinates.measure(seconds);
    for (const { coordinate, row } of this.#parts) {
      coordinates.write(coordinate, row);
      row.impulse *= seconds / this.#step.seconds;
    }
    this.#step.seconds = seconds;
    coordinates.body.brace(this.force, this.#torque);
    // A slider's force reaches its base at the end of its whole travel.
    const travel = this.#main.isTurn ? 0 : Math.abs(this.#main.value);
    coordinates.base.brace(this.force, this.#torque + this.force * travel);
  }

  formRows({ seconds, mass }: Substep): void {
    const step = this.#step, main = this.#main;
    for (const part of this.#parts) part.weigh();
    this.#shifts.measure(seconds);
    this.#turns.measure(seconds);
    step.softness = GIVE / mass / (2 * seconds * seconds);
    step.strain = Math.hypot(this.#shifts.error / SHORT_ARM, this.#turns.error);
    // A motor's force is what it has left once it has turned the bearing.
    const load = this.#motor?.speed ? 0 : this.force;
    step.friction = BEARING_FRICTION * load * (main.isTurn ? this.#gyration() : 1);

    for (const part of this.#parts) {
      const { row, coordinate } = part, strength = this.load.strength(coordinate.isTurn);
      part.form(step);
      row.least = Math.max(row.least, -strength);
      row.most = Math.min(row.most, strength);
      row.impulse = clamp(row.impulse, row.least, row.most);
    }

    const beyond = this.#limit?.error ?? 0;
    const turned = Math.max(this.#turns.error, this.#cone?.error ?? 0, main.isTurn ? beyond : 0);
    this.sag = Math.max(this.#shifts.error, SHORT_ARM * turned, main.isTurn ? 0 : beyond);
  }

  reviseBounds(): boolean {
    return false;
  }

  takeForce(seconds: number): boolean {
    const { body, base } = this.#coordinates;
    const force = this.force = impulseOf(this.#shifts.parts) / seconds;
    this.#torque = impulseOf(this.#turns.parts) / seconds;
    return body.isJolted(force, seconds) || base.isJolted(force, seconds);
  }

  apply(seconds: number): void {
    for (const part of this.#parts) {
      part.row.apply();
      part.commit(seconds);
    }
    this.#shifts.commit();
    this.#turns.commit();
    this.#coordinates.body.advance(seconds);
    this.#coordinates.base.advance(seconds);
    this.load.add(this.#parts, seconds);

    this.isDisturbed = this.#motor?.isRunning ?? false;
    this.#hasRun = true;
  }

  release(): void {
    this.force =
      this.#torque =
      this.load.force =
      this.load.torque =
        0;
    for (const row of this.rows) row.impulse = 0;
    this.isDisturbed = true;
  }

  /** In metres, about the axis. The lighter body counts for most. */
  #gyration(): number {
    const row = this.#springs.at(0)?.row, turning = row?.coupling(row);
    const [body, base] = this.nodes;
    const moving = (body.load?.inverseMass ?? 0) + (base.load?.inverseMass ?? 0);
    return turning ? Math.sqrt(moving / turning) : 0;
  }
}

/** The size of the impulse in some rows that are at right angles. */
function impulseOf(parts: readonly Part[]): number {
  let squared = 0;
  for (const { row: { impulse } } of parts) squared += impulse * impulse;
  return Math.sqrt(squared);
}
