// What a taut rope can wrap.

import { type BodyId, type Pose, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";
import { type Edge, edgesOfLevel, edgesOfShape, halfExtent } from "../../physics/mod.ts";
import type { BodyInfo, PhysicsWorld, QueryFilter, Triangle } from "../../physics/mod.ts";
import type { RopePreset } from "../settings.ts";
import { type Bend, SKIN, worldPoint } from "./bend.ts";

/** In m: an edge this little behind a span that is moving toward it is still met. */
const REACH = SKIN / 2;

/**
 * In m/s. A loose body that a rope cannot push must not drag the rope either, or a falling pebble
 * would hoist a tonne. So it is in the way only while it is slower than this.
 */
const STANDING_SPEED = 0.25;

const ORIGIN: Pose = { position: vec.ZERO, rotation: quat.IDENTITY };

/** The level, or one body, over one step. */
export interface Obstacle {
  readonly body: BodyId | null;
  /** Where it was when the rope last moved, and where it is. */
  readonly before: Pose;
  readonly now: Pose;
  /** In m: none of it is farther from its origin. */
  readonly radius: number;
  /** The coefficient of friction of a bend on it. */
  readonly friction: number;
  /** Whether a rope's pull acts on it. */
  readonly isBorne: boolean;
  /** All in its own frame. */
  edgesThrough(triangle: Triangle): Edge[];
}

/** Where bodies are over one step. The host has the present, and a ride what its player saw. */
export interface BodyPoses {
  /** At least the bodies that may have come into a box. */
  within(min: Vec3, max: Vec3): Iterable<BodyId>;
  of(body: BodyId): { info: BodyInfo; before: Pose; now: Pose } | undefined;
}

/** One rope's obstacles over one step. */
export class Obstacles {
  readonly level: Obstacle;

  readonly #physics: PhysicsWorld;
  readonly #preset: RopePreset;
  readonly #poses: BodyPoses;
  readonly #tied: (body: BodyId) => boolean;
  readonly #found = new Map<BodyId, Obstacle | undefined>();

  /** A rope passes through the bodies that it is `tied` to. */
  constructor(
    physics: PhysicsWorld,
    preset: RopePreset,
    poses: BodyPoses,
    tied: (body: BodyId) => boolean,
  ) {
    this.#physics = physics;
    this.#preset = preset;
    this.#poses = poses;
    this.#tied = tied;
    this.level = {
      body: null,
      before: ORIGIN,
      now: ORIGIN,
      radius: Infinity,
      friction: preset.wrapFriction,
      isBorne: false,
      edgesThrough: (triangle) => edgesOfLevel(physics, preset.collisionMask, triangle, REACH),
    };
  }

  /** `undefined` for a body that is gone, or is not in this rope's way. */
  get(body: BodyId | null): Obstacle | undefined {
    if (body === null) return this.level;
    if (!this.#found.has(body)) this.#found.set(body, this.#find(body));
    return this.#found.get(body);
  }

  /** The level, and then the bodies that may be among some points, in the order of their ids. */
  around(points: readonly Vec3[]): Obstacle[] {
    if (!this.#preset.collidesWithBodies) return [this.level];

    const [min, max] = [Math.min, Math.max].map((pick) =>
      points.reduce((a, b) => vec.of(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z)))
    );
    const bodies = [...this.#poses.within(min, max)].sort((a, b) => a - b);
    return [this.level, ...bodies.flatMap((body) => this.get(body) ?? [])];
  }

  pointOf(bend: Bend): Vec3 {
    return worldPoint(bend, this.get(bend.body)!.now);
  }

  /** The first surface of the level on a line, or if `ofBodies` too, as they are now. */
  raycast(from: Vec3, to: Vec3, ofBodies = false): ReturnType<PhysicsWorld["raycast"]> {
    return this.#physics.raycast(from, to, this.#filter(ofBodies));
  }

  /** The surfaces within `radius` of a point, the deepest first: the level's, and if `ofBodies` theirs. */
  overlaps(point: Vec3, radius: number, ofBodies = false): ReturnType<PhysicsWorld["overlaps"]> {
    return this.#physics.overlaps({ kind: "sphere", radius }, point, this.#filter(ofBodies));
  }

  #filter(ofBodies: boolean): QueryFilter {
    const { collisionMask: mask, collidesWithBodies } = this.#preset;
    return { mask, bodies: ofBodies && collidesWithBodies && ((body) => !!this.get(body)) };
  }

  #find(body: BodyId): Obstacle | undefined {
    const preset = this.#preset, found = this.#poses.of(body);
    if (!found || !preset.collidesWithBodies || this.#tied(body)) return undefined;

    const { info, before, now } = found;
    if (info.suspended || (info.layer & preset.collisionMask) === 0) return undefined;
    const isBorne = preset.bearsBodies && !info.kinematic;
    if (!isBorne && !info.kinematic && !isStanding(info, before, now)) return undefined;

    return {
      body,
      before,
      now,
      radius: vec.length(halfExtent(info.shape)),
      friction: isBorne ? preset.friction : preset.wrapFriction,
      isBorne,
      edgesThrough: (triangle) => edgesOfShape(info.shape, triangle, REACH),
    };
  }
}

export function hasMoved({ before, now }: Obstacle): boolean {
  return !pose.equal(before, now);
}

function isStanding({ shape }: BodyInfo, before: Pose, now: Pose): boolean {
  const corner = halfExtent(shape);
  const travel = vec.distance(pose.toWorld(before, corner), pose.toWorld(now, corner));
  return travel < STANDING_SPEED * TICK_SECONDS;
}
