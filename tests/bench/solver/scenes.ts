// The scenes that every contender runs, as plain data.

import { seededRandom, vec, type Vec3 } from "../../../common/mod.ts";

export const TICK = 1 / 60;
export const GRAVITY = 9.81;
export const SEGMENTS = 32;
/** In kg. */
export const ROPE_MASS = 1;
/** In m. */
export const ROPE_RADIUS = 0.02;
export const FRICTION = 0.5;

export interface SceneRope {
  /** Evenly spaced along the rope. The first is fixed. */
  points: Vec3[];
  length: number;
  isFixedAtBothEnds?: boolean;
  endMass?: number;
}

export type Obstacle = { position: Vec3 } & ({ size: Vec3 } | { radius: number });

export interface Scene {
  ropes: SceneRope[];
  obstacles?: Obstacle[];
  /** Per second. */
  damping?: number;
}

/** A scene, running in one engine. */
export interface Simulation {
  step(): void;
  points(rope: number): Vec3[];
}

export type Contender = (scene: Scene) => Simulation | Promise<Simulation>;

/** Each particle's mass: half of each segment beside it, and the load. */
export function massesOf(rope: SceneRope): number[] {
  return rope.points.map((_, index) =>
    ROPE_MASS / SEGMENTS * (index % SEGMENTS === 0 ? 0.5 : 1) +
    (index === SEGMENTS ? rope.endMass ?? 0 : 0)
  );
}

export function isFixed(rope: SceneRope, index: number): boolean {
  return index === 0 || (index === SEGMENTS && rope.isFixedAtBothEnds === true);
}

/** A straight 8 m rope, `tilt` radians from hanging straight down. */
export function raised(anchor: Vec3, tilt: number, heading = 0): SceneRope {
  const out = Math.sin(tilt);
  const direction = vec.of(out * Math.cos(heading), -Math.cos(tilt), out * Math.sin(heading));
  const points = Array.from(
    { length: SEGMENTS + 1 },
    (_, index) => vec.addScaled(anchor, direction, 8 * index / SEGMENTS),
  );
  return { points, length: 8 };
}

/** Ropes let go from 45° to 90°, far enough apart that no engine tests them against each other. */
export function swinging(count: number, seed: number): Scene {
  const random = seededRandom(seed);
  const ropes = Array.from({ length: count }, (_, index) => {
    const anchor = vec.of(index % 20 * 20, 10, Math.floor(index / 20) * 20);
    return raised(anchor, Math.PI / 4 * (1 + random()), random() * 2 * Math.PI);
  });
  return { ropes };
}

/** 200 ropes let go level from 5 m up, so that they sweep over a floor, 20 boxes and 20 spheres. */
export function dragging(seed: number): Scene {
  const random = seededRandom(seed);
  const somewhere = (y: number) => vec.of(random() * 40 - 20, y, random() * 40 - 20);
  return {
    ropes: Array.from({ length: 200 }, () => raised(somewhere(5), Math.PI / 2, random() * 6.283)),
    obstacles: [
      { position: vec.of(0, -0.5, 0), size: vec.of(80, 1, 80) },
      ...Array.from(
        { length: 20 },
        () => ({ position: somewhere(0.75), size: vec.of(1.5, 1.5, 1.5) }),
      ),
      ...Array.from({ length: 20 }, () => ({ position: somewhere(0.75), radius: 0.75 })),
    ],
  };
}

/** 10 m over a span of 8 m. It starts as a V, so that each engine must find the curve itself. */
export function hanging(): Scene {
  const points = Array.from({ length: SEGMENTS + 1 }, (_, index) => {
    const share = index / SEGMENTS;
    return vec.of(8 * share, 10 - 6 * Math.min(share, 1 - share), 0);
  });
  return { ropes: [{ points, length: 10, isFixedAtBothEnds: true }], damping: 2 };
}
