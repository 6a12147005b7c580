// Shapes and bodies for the tests of the physics world and of the character.

import { type BodyId, pose, type Quat, quat, vec, type Vec3 } from "../../common/mod.ts";
import type {
  BodyDefinition,
  BodyMode,
  MeshShape,
  PhysicsWorld,
  Shape,
} from "../../physics/mod.ts";
import { createPhysics } from "./engines.ts";

export function box(x: number, y = x, z = x): { kind: "box"; size: Vec3 } {
  return { kind: "box", size: { x, y, z } };
}

export function tilt(degrees: number, axis: Vec3 = vec.of(0, 0, 1)): Quat {
  return quat.fromAxisAngle(axis, degrees * Math.PI / 180);
}

/** A square of `cells` by `cells` quads about the origin. */
export function terrain(
  cells: number,
  cellSize: number,
  height = (_x: number, _z: number) => 0,
): MeshShape {
  const positions: number[] = [], indices: number[] = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const x = (column - cells / 2) * cellSize, z = (row - cells / 2) * cellSize;
      positions.push(x, height(x, z), z);
      const at = row * (cells + 1) + column, below = at + cells + 1;
      if (row < cells && column < cells) indices.push(at, below, at + 1, at + 1, below, below + 1);
    }
  }
  return { kind: "mesh", positions, indices };
}

/** A world that `using` disposes of, with a floor `floorSize` wide whose top is at height 0. */
export async function physicsScene(floorSize = 60, create = createPhysics) {
  const world = await create();
  if (floorSize > 0) {
    world.addStatic({ shape: box(floorSize, 1, floorSize), position: vec.of(0, -0.5, 0) });
  }
  return Object.assign(world, { [Symbol.dispose]: () => world.dispose() });
}

/** A body's definition, but for its shape. */
export const PLAIN = {
  mass: 10,
  friction: 0.6,
  restitution: 0,
  layer: 1,
  mask: 0x7fff,
  centreOfMass: vec.ZERO,
  damping: { linear: 0, angular: 0.05 },
  locked: { position: [], rotation: [] },
};

let lastBody = 0;

export function addBody(
  world: PhysicsWorld,
  shape: Shape,
  position: Vec3,
  options: Partial<BodyDefinition> & { mode?: BodyMode; rotation?: Quat } = {},
): BodyId {
  const { mode = "dynamic", rotation = quat.IDENTITY, ...given } = options;
  const id = ++lastBody as BodyId;
  world.engine.addBody(id, { ...PLAIN, shape, ...given }, { position, rotation }, mode);
  return id;
}

export function positionOf(world: PhysicsWorld, id: BodyId): Vec3 {
  return world.engine.pose(id, pose.identity()).position;
}

export function assertNear(
  actual: number,
  expected: number,
  within: number,
  what = "the value",
): void {
  if (Math.abs(actual - expected) <= within) return;
  throw new Error(`Expected ${what} to be ${expected} ± ${within}; got ${actual}.`);
}
