import type { PawnQueries } from "../bridge/mod.ts";
import { type BodyId, type Pose, pose, quat, vec, type Vec3 } from "../common/mod.ts";
import { TICK_SECONDS } from "../net/mod.ts";
import type { Bodies, BodyInfo, Hit, PhysicsWorld } from "../physics/mod.ts";
import { bulkOf } from "./bulk.ts";
import type { HoldPose } from "./grip.ts";

/** What the surface that it lands on is taken to have: the default for level geometry. */
const SURFACE_FRICTION = 0.8;

/** Metres left after each contact, so that the next sweep starts clear. */
const SKIN = 0.0005;

const MAX_SLIDES = 3;

/** An object as it leaves the hand. `from` is where it is drawn, and `velocity` is through the world. */
interface Start {
  readonly body: BodyId;
  readonly info: BodyInfo;
  readonly from: Pose;
  readonly velocity: Vec3;
  /** The body that its holder stands on. */
  readonly platform: BodyId | null;
}

export interface Surroundings {
  readonly world: PhysicsWorld;
  readonly bodies: Bodies;
  readonly grip: HoldPose;
  /** Where a platform is drawn, unless it has itself been picked up. */
  frameOf(platform: BodyId): Pose | undefined;
  /** The other players' pawns, as this one sees them. */
  others(): PawnQueries;
}

/** What a flight runs into, and whether that goes with the platform. */
type Stop = Pick<Hit, "fraction" | "normal"> & { readonly isAboard: boolean };

/**
 * A guess at how a released object moves, to draw until the host's answer comes: it falls, and
 * slides on what it meets, without turning. Its place is kept in the frame of its holder's platform.
 * A platform is drawn on the delayed clock and the flight runs on the predicted one, and only so do
 * the two keep together.
 */
export class Flight {
  readonly #around: Surroundings;
  readonly #start: Start;
  /** Where the platform was last known to be. It stays there if the platform goes. */
  #frame = pose.identity();
  /** Through the world. */
  #velocity: Vec3;
  #previous: Vec3;
  #local: Pose;
  #ticks = 0;

  constructor(around: Surroundings, start: Start) {
    this.#around = around;
    this.#start = start;
    this.#velocity = start.velocity;

    const frame = this.#frame = this.#drawnFrame(), { position, rotation } = start.from;
    this.#previous = pose.toLocal(frame, position);
    this.#local = {
      position: this.#previous,
      rotation: quat.multiply(quat.invert(frame.rotation), rotation),
    };
  }

  /** Where it is `age` seconds after it left. The age must not go back. */
  at(age: number): Pose {
    if (this.#start.info.kinematic) return this.#start.from;

    const ticks = age / TICK_SECONDS;
    while (this.#ticks < ticks) this.#step();
    const position = vec.lerp(this.#local.position, this.#previous, this.#ticks - ticks);
    return within(this.#drawnFrame(), { ...this.#local, position });
  }

  #drawnFrame(): Pose {
    const { platform } = this.#start;
    return platform !== null && this.#around.frameOf(platform) || this.#frame;
  }

  #step(): void {
    const { body, platform, info: { friction } } = this.#start;
    const { world, bodies, grip } = this.#around;
    const frame = this.#frame = platform !== null && bodies.seam.present(platform) || this.#frame;
    const { rotation, position: carried } = within(frame, this.#local);

    const motion = platform === null ? undefined : bodies.motion(platform);
    const drift = motion
      ? vec.add(motion.linear, vec.cross(motion.angular, vec.subtract(carried, frame.position)))
      : vec.ZERO;

    let position = carried;
    let velocity = vec.addScaled(this.#velocity, world.gravity, TICK_SECONDS);

    for (let round = 0, left = TICK_SECONDS; round < MAX_SLIDES; round++) {
      const goal = vec.addScaled(position, vec.subtract(velocity, drift), left);
      const hit = this.#sweep({ position, rotation }, goal, vec.scale(drift, left));
      position = hit
        ? vec.addScaled(vec.lerp(position, goal, hit.fraction), hit.normal, SKIN)
        : goal;
      if (!hit) break;

      // Coulomb friction: the speed lost along a surface is in proportion to that lost into it.
      const surface = hit.isAboard ? drift : vec.ZERO;
      const relative = vec.subtract(velocity, surface), impact = -vec.dot(relative, hit.normal);
      const along = vec.addScaled(relative, hit.normal, impact);
      const lost = vec.limit(along, Math.max(0, impact) * friction * SURFACE_FRICTION);
      velocity = vec.add(surface, vec.subtract(along, lost));
      left *= 1 - hit.fraction;
    }

    const held = grip.withinTethers(body, { position, rotation }).position;
    this.#velocity = vec.addScaled(velocity, vec.subtract(held, position), 1 / TICK_SECONDS);
    this.#previous = this.#local.position;
    this.#local = { ...this.#local, position: pose.toLocal(frame, held) };
    this.#ticks++;
  }

  /** Bodies and pawns are taken to go with the platform. The level stays, so it sees the `drift` as well. */
  #sweep({ position, rotation }: Pose, goal: Vec3, drift: Vec3): Stop | undefined {
    const { body, info } = this.#start, { world, grip, others } = this.#around;
    const bulk = bulkOf(info.shape, 0), obstacles = grip.obstaclesOf(body, rotation);

    const aboard = world.sweep(bulk, position, goal, { ...obstacles, statics: false });
    const from = vec.subtract(position, drift);
    const level = world.sweep(bulk, from, goal, { ...obstacles, bodies: false });
    const pawn = others().sweep(bulk, position, goal, { rotation });
    const hits = [
      level && { ...level, isAboard: false },
      ...[aboard, pawn].map((hit) => hit && { ...hit, isAboard: true }),
    ];
    return hits.filter((hit) => hit !== null).sort((a, b) => a.fraction - b.fraction)[0];
  }
}

function within(frame: Pose, { position, rotation }: Pose): Pose {
  return {
    position: pose.toWorld(frame, position),
    rotation: quat.multiply(frame.rotation, rotation),
  };
}
