import { type BodyId, type Pose, pose, type Vec3 } from "../../common/mod.ts";
import { type Net, TICK_SECONDS } from "../../net/mod.ts";
import type { WorldEngine } from "../engine/engine.ts";
import { motionBetween, stillness } from "../motion.ts";
import type { BodyMode, Motion, PhysicsWorld, Queries } from "../world.ts";
import type { BodyInfo, Foresight } from "./api.ts";
import { rewoundWorld } from "./rewound.ts";
import type { BodyState } from "./state.ts";

/** Metres around a pawn within which bodies are put back to where its player saw them. */
const REWIND_RANGE = 5;

/** Two poses further apart than this many ticks say little about a velocity. */
const MAX_POSE_GAP = 12;

const NO_POSES: ReadonlyMap<BodyId, Pose> = /* @__PURE__ */ new Map();

/**
 * Keeps this peer's physics engine in step with the table of bodies. On the host they are simulated.
 * On a client they are only placed, for pawns and ropes to collide with, unless it predicts them.
 */
export class BodyMirror {
  foresight: Foresight | undefined;

  readonly #net: Net;
  readonly #physics: PhysicsWorld;
  readonly #engine: WorldEngine;
  readonly #state: BodyState;
  /** The tick on which each body last came into the world, by spawning or by being resumed. */
  readonly #solidSince = new Map<BodyId, number>();
  /** On a client, the pose that the engine was last given. */
  readonly #placed = new Map<BodyId, Pose>();
  /** On a client, those that it simulates. */
  #predicted = new Set<BodyId>();

  constructor(net: Net, physics: PhysicsWorld, engine: WorldEngine, state: BodyState) {
    this.#net = net;
    this.#physics = physics;
    this.#engine = engine;
    this.#state = state;

    state.rows.mirror((body, row, previous) => this.#follow(body, row, previous));
    net.step("prepare", { client: () => this.#placeAll() });
    net.hook("resync", () => this.#rebuild());
    net.hook("close", () => {
      for (const body of this.#solidSince.keys()) engine.removeBody(body);
    });
  }

  poseAt(body: BodyId, tick: number): Pose | undefined {
    return this.foresight?.seen(body, tick) ?? this.#state.poses.at(body, tick);
  }

  isSimulated(body: BodyId): boolean {
    const row = this.#state.rows.get(body);
    return row !== undefined && this.#modeOf(body, row) === "dynamic";
  }

  simulate(bodies: readonly BodyId[]): BodyId[] {
    const before = this.#predicted, { rows, poses } = this.#state;
    this.#predicted = new Set(bodies);

    for (const body of new Set([...before, ...bodies])) {
      const row = rows.get(body);
      if (!row || before.has(body) === this.#predicted.has(body)) continue;
      this.#engine.setMode(body, this.#modeOf(body, row));
      this.#placed.delete(body);
      const shown = before.has(body) && poses.at(body, this.#net.tick);
      if (shown) this.#engine.place(body, shown);
    }
    return bodies.filter((body) => this.isSimulated(body));
  }

  seenAt(
    tick: number,
    around: Vec3,
    hides?: (body: BodyId) => boolean,
    range = REWIND_RANGE,
  ): Queries {
    const isSeen = (body: BodyId) => this.#solidSince.get(body)! <= tick && !hides?.(body);
    return rewoundWorld(
      this.#physics,
      this.#engine,
      around,
      isSeen,
      () => this.#posesNear(tick, around, range),
    );
  }

  #posesNear(tick: number, around: Vec3, range: number): ReadonlyMap<BodyId, Pose> {
    if (!this.#engine.hasBodyNear(around, range)) return NO_POSES;

    const poses = new Map<BodyId, Pose>();
    for (const body of this.#engine.bodiesNear(around, range)) {
      const then = this.poseAt(body, tick);
      if (then && then !== this.#placed.get(body)) poses.set(body, then);
    }
    return poses;
  }

  #modeOf(body: BodyId, { suspended, kinematic }: BodyInfo): BodyMode {
    const isOwn = this.#net.isHost || this.#predicted.has(body);
    return suspended ? "absent" : kinematic || !isOwn ? "kinematic" : "dynamic";
  }

  #follow(body: BodyId, row: BodyInfo | undefined, previous: BodyInfo | undefined): void {
    const engine = this.#engine, net = this.#net;
    // After a change of host, an id that this peer had may name a different body.
    const isRebuilt = row && previous && fixedFactsOf(row) !== fixedFactsOf(previous);

    if (previous && (!row || isRebuilt)) {
      engine.removeBody(body);
      this.#solidSince.delete(body);
      this.#placed.delete(body);
    }
    if (!row) return;

    if (!previous || isRebuilt) {
      engine.addBody(
        body,
        row,
        this.#state.poses.drawn(body) ?? pose.identity(),
        this.#modeOf(body, row),
      );
    } else {
      if (row.mass !== previous.mass) engine.setMass(body, row.mass);
      if (this.#modeOf(body, row) === this.#modeOf(body, previous)) return;
      engine.setMode(body, this.#modeOf(body, row));
    }
    // The host has just written the pose, on the tick that clients will see the change.
    this.#solidSince.set(
      body,
      net.isHost ? this.#state.poses.sample(body)?.tick ?? net.tick : net.tick,
    );
  }

  #placeAll(): void {
    const { rows, poses } = this.#state;
    for (const body of rows.ids()) {
      const now = poses.at(body, this.#net.tick);
      if (!now || now === this.#placed.get(body) || this.#predicted.has(body)) continue;
      this.#placed.set(body, now);
      this.#engine.place(body, now);
    }
  }

  /** Starts the engine's bodies afresh from the streams, in the role that this peer now has. */
  #rebuild(): void {
    const engine = this.#engine, { rows, poses } = this.#state;
    this.#placed.clear();
    this.#predicted.clear();

    for (const [body, row] of rows) {
      const mode = this.#modeOf(body, row), latest = poses.sample(body);
      this.#solidSince.set(body, 0);
      engine.setMode(body, mode);
      // From a save, it has them as they were before rounding.
      if (latest) engine.place(body, this.#net.isHost ? poses.drawn(body)! : latest.value);
      if (mode === "dynamic" && !latest?.resting) {
        engine.setMotion(body, this.#lastKnownMotion(body));
      }
    }
    // Only once all are placed, since placing one body wakes its neighbours.
    for (const [body, row] of rows) {
      if (this.#modeOf(body, row) === "dynamic" && poses.sample(body)?.resting) {
        engine.setAwake(body, false);
      }
    }
  }

  /** The host's own figure, unless the poses that this peer saw are more recent. */
  #lastKnownMotion(body: BodyId): Motion {
    const { poses, motions } = this.#state;
    const told = motions.sample(body), latest = poses.sample(body);
    const before = latest && poses.sample(body, latest.tick - 1);

    if (latest && before && latest.tick > (told?.tick ?? -1)) {
      const gap = latest.tick - before.tick;
      if (gap <= MAX_POSE_GAP && before.generation === latest.generation) {
        return motionBetween(before.value, latest.value, gap * TICK_SECONDS);
      }
    }
    return told?.value ?? stillness();
  }
}

/** All that cannot change while a body lives. */
function fixedFactsOf(row: BodyInfo): string {
  return JSON.stringify({ ...row, mass: null, suspended: null });
}
