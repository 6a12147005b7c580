// On the host: keeps a constraint in the room's solver for each row of the table, and publishes what
// each tick did to them.

import { type BodyId, clamp, type Pose } from "../../../common/mod.ts";
import type { Net } from "../../../net/mod.ts";
import type { Bodies } from "../../bodies/api.ts";
import { type RoomSolver, roomSolver } from "../../constraints/room_solver.ts";
import type { PhysicsWorld } from "../../world.ts";
import type { JointEvents, JointId, JointInfo } from "../api.ts";
import { gapOf, offsetOf, twistOf, unwrap } from "../geometry.ts";
import { JointConstraint } from "../solver/joint.ts";
import { bodiesOf, type JointState, MOST_POSITION } from "../state.ts";
import { Courses } from "./courses.ts";
import { Lookahead } from "./lookahead.ts";
import { Teleports } from "./teleports.ts";

/** In metres: a joint whose bodies are put further apart breaks. From nearer it pulls them back. */
const WIDEST_GAP = 0.5;
/** In metres: a thing in a hand that is pulled open this far has caught on something. */
const SNAG = 0.15;

export class JointSimulation {
  readonly #solver: RoomSolver;
  readonly #courses: Courses;
  readonly #teleports: Teleports;
  readonly #lookahead: Lookahead;
  readonly #constraints = new Map<JointId, JointConstraint>();
  /** The joints whose constraints are to be set again. */
  readonly #stale = new Set<JointId>();
  /** Those that were there before this peer became the host. */
  readonly #inherited = new Set<JointId>();

  constructor(
    net: Net,
    private readonly state: JointState,
    physics: PhysicsWorld,
    private readonly bodies: Bodies,
  ) {
    this.#solver = roomSolver(net, physics, bodies);
    this.#courses = new Courses(bodies, physics.engine);
    this.#lookahead = new Lookahead(state, physics, bodies);
    this.#teleports = new Teleports(state, bodies, (body) => this.#poseOf(body));

    state.rows.mirror((joint) => net.isHost && this.#stale.add(joint));
    bodies.seam.watch((body) => {
      for (const joint of net.isHost ? state.on(body) : []) {
        const isLoad = this.#solver.factsOf(body)?.mode === "dynamic";
        if (this.#constraints.get(joint)?.moves(body) !== isLoad) this.#stale.add(joint);
      }
    });
    net.hook("resync", () => {
      for (const kept of [this.#constraints, this.#stale, this.#inherited]) kept.clear();
      this.#courses.clear();
      this.#teleports.clear();
      for (const joint of net.isHost ? state.rows.ids() : []) {
        this.#stale.add(joint);
        this.#inherited.add(joint);
      }
    });

    bodies.seam.substep({ start: () => this.#startTick() });
    net.step("simulate", {
      host: () => {
        this.#publish();
        this.#dropSnagged();
      },
    });
  }

  loadOf(joint: JointId): { force: number; torque: number } {
    const load = this.#constraints.get(joint)?.load;
    return { force: load?.force ?? 0, torque: load?.torque ?? 0 };
  }

  #startTick(): void {
    this.#courses.startTick((body, from) => this.#teleports.note(body, from));
    for (const joint of this.#teleports.settle()) this.#replace(joint);
    for (const joint of this.#stale) this.#link(joint);
    this.#stale.clear();
    if (this.#constraints.size > 0) this.#lookahead.warn(this.#solver.current.islands);
  }

  #link(joint: JointId): void {
    const row = this.state.rows.get(joint), solver = this.#solver.current, key = `joint ${joint}`;
    const isInherited = this.#inherited.delete(joint);
    if (!row) {
      this.#constraints.delete(joint);
      return solver.remove(key);
    }

    for (const body of bodiesOf(row)) {
      if (this.bodies.get(body)!.suspended) this.#courses.hold(body);
    }
    const constraint = this.#constraints.get(joint) ?? new JointConstraint(
      row,
      this.state.positions.sample(joint)?.value ?? 0,
      (body) => this.#courses.of(body),
    );
    this.#constraints.set(joint, constraint);
    if (isInherited) constraint.load.excuse();

    const place = (body: BodyId | null, { position: point }: Pose) => {
      const isLoad = body !== null && this.#solver.factsOf(body)?.mode === "dynamic";
      return { body: isLoad ? body : null, point };
    };
    const places = [place(row.body, row.bodyFrame), place(row.to, row.toFrame)];
    solver.set(key, constraint, places, (nodes) => constraint.define(row, nodes));
  }

  /** Starts a joint afresh from where its bodies have been put. */
  #replace(joint: JointId): void {
    const row = this.state.rows.get(joint)!, offset = this.#offsetOf(row), { limits } = row;
    if (gapOf(row, offset) > WIDEST_GAP) return this.#break(joint, "separated");

    const last = this.state.positions.sample(joint)?.value;
    if (last !== undefined) {
      let position = positionOf(row, offset, last);
      if (limits && (position < limits.min || position > limits.max)) {
        position = positionOf(row, offset, clampedMiddle(limits, position));
      }
      this.state.positions.place(joint, position);
    }
    this.#constraints.delete(joint);
    this.#stale.add(joint);
    this.#inherited.add(joint);
  }

  #publish(): void {
    const { rows, positions } = this.state;
    for (const [joint, constraint] of this.#constraints) {
      const row = rows.get(joint), { overload } = constraint.load;
      if (!row) continue;
      if (overload) {
        this.#break(joint, overload);
        continue;
      }

      const last = positions.sample(joint), hasRun = constraint.takeHasRun();
      if (!last || last.resting && !hasRun) continue;
      const position = positionOf(row, this.#offsetOf(row), constraint.position);
      positions[hasRun ? "set" : "rest"](joint, position);
    }
  }

  /** A hand goes where it will, with any force. So it lets go before it pulls a thing apart. */
  #dropSnagged(): void {
    for (const body of this.#courses.held) {
      const own = new Set<unknown>(
        [...this.state.on(body)].map((joint) => this.#constraints.get(joint)),
      );
      const isSnagged = this.#solver.current.islands.some(({ constraints }) =>
        constraints.some((constraint) => own.has(constraint)) &&
        constraints.some((constraint) =>
          constraint instanceof JointConstraint && constraint.gap > SNAG
        )
      );
      // Whoever holds a body lets go when host code sets its motion.
      if (isSnagged && this.bodies.get(body)) this.bodies.setMotion(body, {});
    }
  }

  #break(joint: JointId, reason: JointEvents["broke"]["reason"]): void {
    this.state.broke.emit({ joint, reason });
    this.state.rows.remove(joint);
  }

  #offsetOf(row: JointInfo): Pose {
    return offsetOf(row, this.#poseOf(row.body), row.to === null ? null : this.#poseOf(row.to));
  }

  #poseOf(body: BodyId): Pose {
    return this.#courses.of(body).from;
  }
}

/** A slider's travel, or the angle of a hinge that is within half a turn of `near`. */
function positionOf({ kind }: JointInfo, { position, rotation }: Pose, near: number): number {
  const exact = kind === "slider" ? position.x : unwrap(twistOf(rotation), near);
  return clamp(exact, -MOST_POSITION, MOST_POSITION);
}

/** The middle of the turn that lies within the limits, and is nearest to `angle`. */
function clampedMiddle({ min, max }: { min: number; max: number }, angle: number): number {
  const half = Math.min(Math.PI, (max - min) / 2);
  return clamp(angle, min + half, max - half);
}
