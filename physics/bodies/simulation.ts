import {
  type BodyId,
  describe,
  type Pose,
  pose,
  quat,
  readOptions,
  RopekitError,
  rule,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import { type Net, TICK_SECONDS } from "../../net/mod.ts";
import type { WorldEngine } from "../engine/engine.ts";
import { stillness } from "../motion.ts";
import type { Motion } from "../world.ts";
import type { BodyHooks, BodyInfo, BodyOptions, Substepper } from "./api.ts";
import { bodyRules, MAX_SPEED } from "./settings.ts";
import type { BodyState } from "./state.ts";

const speed = rule.optional(rule.vector({ limit: MAX_SPEED }));

const pauses = (substepper: Substepper) => substepper.pauses?.();

/** On the host: steps the bodies, publishes where they are, and carries out the game's calls. */
export class BodySimulation {
  readonly hooks: { [Name in keyof BodyHooks]: BodyHooks[Name][] } = {
    "before-remove": [],
    "before-move": [],
    "teleported": [],
  };

  readonly #net: Net;
  readonly #engine: WorldEngine;
  readonly #state: BodyState;
  readonly #fallLimit: number;
  /** Where each kinematic body is to be by the end of the next tick. */
  readonly #destinations = new Map<BodyId, Pose>();
  /** The bodies whose newest pose is not a resting one. A tick need not look at the others. */
  readonly #unsettled = new Set<BodyId>();
  readonly #motion = stillness();
  /** Solvers come last. The array is replaced, never changed. */
  #substeppers: readonly Substepper[] = [];
  #firstSolver = 0;

  constructor(net: Net, engine: WorldEngine, state: BodyState, fallLimit: number) {
    this.#net = net;
    this.#engine = engine;
    this.#state = state;
    this.#fallLimit = fallLimit;

    net.step("simulate", {
      host: () => {
        if (this.#substeppers.some(pauses)) return;
        this.#step();
        this.#publish();
      },
    });
    net.hook("clear", () => {
      for (const body of state.rows.ids()) this.remove(body);
    });
    net.hook("resync", () => {
      this.#unsettled.clear();
      this.#destinations.clear();
      for (const body of net.isHost ? state.rows.ids() : []) {
        if (!state.poses.sample(body)?.resting) this.#unsettled.add(body);
      }
    });

    // A push or a move since the last tick is not in the streams yet.
    const isMoving = (body: BodyId) => {
      const { kinematic, suspended } = state.rows.get(body)!;
      return !kinematic && !suspended && engine.isAwake(body);
    };
    state.poses.saveFrom((body) =>
      isMoving(body) ? engine.pose(body, pose.identity()) : this.#destinations.get(body)
    );
    state.motions.saveFrom((body) => isMoving(body) ? this.#motionOf(body) : undefined);
  }

  substep(substepper: Substepper): void {
    this.#substeppers = this.#substeppers.toSpliced(this.#firstSolver++, 0, substepper);
  }

  solveWith(solver: Substepper): void {
    this.#substeppers = [...this.#substeppers, solver];
  }

  /** Whether a body's newest pose is a resting one. */
  isSettled(body: BodyId): boolean {
    return !this.#unsettled.has(body);
  }

  destinationOf(body: BodyId): Pose | undefined {
    return this.#destinations.get(body);
  }

  spawn(options: BodyOptions): BodyId {
    this.#net.requireHost("bodies.spawn()");
    const { position, rotation, velocity, ...facts } = readOptions(
      "bodies.spawn",
      bodyRules,
      options,
    );

    const body = this.#state.rows.add({ ...facts, suspended: true });
    this.resume(body, { position, rotation }, { linear: velocity, angular: vec.of() });
    if (facts.kinematic) this.#settle(body, { position, rotation });
    return body;
  }

  remove(body: BodyId): void {
    this.#require("remove", body);
    for (const hook of this.hooks["before-remove"]) hook(body);
    this.#destinations.delete(body);
    this.#unsettled.delete(body);
    this.#state.rows.remove(body);
  }

  move(body: BodyId, to: unknown): void {
    if (!this.#require("move", body).kinematic) {
      const advice = "Spawn it with kinematic: true, or use teleport or setMotion.";
      throw new RopekitError("invalid-value", `bodies.move: body ${body} is simulated. ${advice}`);
    }
    const destination = this.#readPose("bodies.move", body, to);
    if (this.#release(body)) this.#destinations.set(body, destination);
  }

  teleport(body: BodyId, to: unknown): void {
    const { kinematic } = this.#require("teleport", body);
    const destination = this.#readPose("bodies.teleport", body, to);
    this.#release(body);

    this.#destinations.delete(body);
    this.#state.poses.place(body, destination);
    this.#unsettled.add(body);
    this.#engine.place(body, destination);
    if (!kinematic) this.#engine.setMotion(body, stillness());
    for (const hook of this.hooks.teleported) hook(body);
  }

  setMotion(body: BodyId, motion: Partial<Motion>): void {
    const { kinematic } = this.#require("setMotion", body);
    const { linear, angular } = readOptions(
      "bodies.setMotion",
      { linear: speed, angular: speed },
      motion,
    );
    if (kinematic || !this.#release(body)) return;

    const now = this.#engine.motion(body, stillness());
    this.#engine.setMotion(body, { linear: linear ?? now.linear, angular: angular ?? now.angular });
  }

  applyImpulse(body: BodyId, impulse: Vec3, point?: Vec3): void {
    const { kinematic, suspended, mass } = this.#require("applyImpulse", body);
    const checked = rule.vector({ unit: "N·s", limit: mass * MAX_SPEED })(
      impulse,
      "bodies.applyImpulse(impulse)",
    );
    const at = rule.optional(bodyRules.position)(point, "bodies.applyImpulse(point)");
    if (!kinematic && !suspended) this.#engine.applyImpulse(body, checked, at);
  }

  setMass(body: BodyId, mass: number): void {
    this.#require("setMass", body);
    this.#state.rows.update(body, { mass: bodyRules.mass(mass ?? null, "bodies.setMass(mass)") });
  }

  suspend(body: BodyId): void {
    this.#require("suspend", body);
    this.#destinations.delete(body);
    this.#state.rows.update(body, { suspended: true });
  }

  resume(body: BodyId, at: Pose, motion: Motion): void {
    const { kinematic } = this.#require("resume", body), { rows, poses, motions } = this.#state;
    poses.place(body, pose.copy(at));
    this.#unsettled.add(body);
    this.#engine.place(body, at);
    rows.update(body, { suspended: false });
    if (kinematic) return;

    motions.place(body, motion);
    this.#engine.setMotion(body, motion);
  }

  /** Runs on every tick of every room, so it makes no iterators. */
  #step(): void {
    const engine = this.#engine, all = this.#substeppers;
    for (let i = 0; i < all.length; i++) all[i].start?.();

    let count = 1;
    for (let i = 0; i < all.length; i++) count = Math.max(count, all[i].wanted?.() ?? 1);
    const seconds = TICK_SECONDS / count;
    const moveOn = this.#destinations.size > 0 ? this.#setOut() : undefined;

    for (let done = 1; done <= count; done++) {
      moveOn?.(done / count);
      for (let i = 0; i < all.length; i++) all[i].before?.(seconds);
      engine.step(seconds);
      for (let i = 0; i < all.length; i++) all[i].after?.(seconds);
    }
  }

  /** Gives what sends the kinematic bodies a share of the way to their destinations. */
  #setOut(): (share: number) => void {
    const engine = this.#engine;
    const journeys = [...this.#destinations].map(([body, to]) => ({
      body,
      from: engine.pose(body, pose.identity()),
      to,
    }));
    return (share) => {
      for (const { body, from, to } of journeys) engine.moveTo(body, pose.lerp(from, to, share));
    };
  }

  readonly #unsettle = (body: BodyId) => this.#unsettled.add(body);

  #publish(): void {
    const engine = this.#engine, { rows, poses, motions, fellOut } = this.#state;

    engine.forEachAwake(this.#unsettle);
    if (this.#unsettled.size + this.#destinations.size === 0) return;
    for (const body of this.#destinations.keys()) this.#unsettled.add(body);

    for (const body of this.#unsettled) {
      const row = rows.get(body);
      if (!row || row.suspended) continue;

      const isMoving = row.kinematic ? this.#destinations.has(body) : engine.isAwake(body);
      const now = engine.pose(body, pose.identity());
      // Written so that a pose that is not made of numbers also counts as out.
      const isInWorld = now.position.y >= this.#fallLimit &&
        vec.equal(now.position, vec.within(now.position, rule.WORLD_LIMIT)) &&
        quat.isFinite(now.rotation);
      if (!isInWorld) {
        fellOut.emit({ body });
        this.remove(body);
      } else if (!isMoving) {
        this.#settle(body, now);
        motions.rest(body, stillness());
      } else {
        poses.set(body, now);
        motions.set(body, this.#motionOf(body));
      }
    }
    this.#destinations.clear();
  }

  #motionOf(body: BodyId): Motion {
    const { linear, angular } = this.#engine.motion(body, this.#motion);
    return { linear: vec.limit(linear, MAX_SPEED - 1), angular: vec.limit(angular, MAX_SPEED - 1) };
  }

  #settle(body: BodyId, at: Pose): void {
    this.#state.poses.rest(body, at);
    this.#unsettled.delete(body);
  }

  /** Lets whoever holds a body let go of it, and says whether it is now in the simulation. */
  #release(body: BodyId): boolean {
    for (const hook of this.hooks["before-move"]) hook(body);
    return this.#state.rows.get(body)?.suspended === false;
  }

  #readPose(where: string, body: BodyId, given: unknown): Pose {
    const rules = { position: bodyRules.position, rotation: rule.optional(bodyRules.rotation) };
    const { position, rotation } = readOptions(where, rules, given);
    return { position, rotation: rotation ?? this.#engine.pose(body, pose.identity()).rotation };
  }

  #require(call: string, body: BodyId): BodyInfo {
    this.#net.requireHost(`bodies.${call}()`);
    const row = this.#state.rows.get(body);
    if (row) return row;
    throw new RopekitError("stale-id", `bodies.${call}: there is no body ${describe(body)}.`);
  }
}
