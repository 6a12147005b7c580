import type { Heap } from "./heap.ts";
import type { Ammo } from "./load.ts";

/** Bullet's pools hold 4096 contacts, over 3 MB a world. Past this it allocates as it goes. */
const POOL_SIZE = 128;
const DEFAULT_POOL_SIZE = 4096;

/** A flag of the dispatcher, and words of the solver's settings, that the bindings leave out. */
const RELATIVE_CONTACT_DISTANCE = 2;
const SLOP_FIELD = 14, WARM_START_FIELD = 15, MODE_FIELD = 16;

/** The solver's mode in which a contact may say which way its friction acts. */
const GIVEN_FRICTION_DIRECTIONS = 32;

/** Deeper overlaps, in metres, are undone without giving the bodies speed. */
const GENTLE_DEPTH = 0.002;

/** Overlaps this shallow, in metres, are left. Two boxes have contacts only while they overlap. */
const SLOP = 0.0005;

/** A Bullet world, and the way to be done with it. */
export interface BulletWorld {
  raw: Ammo.btDiscreteDynamicsWorld;
  /** Whether it is the game's, and may hold objects that the kit knows nothing of. */
  borrowed: boolean;
  /** In metres: the overlap that the kit has told its solver to leave. */
  slop: number;
  destroy(): void;
}

export function createBulletWorld(heap: Heap): BulletWorld {
  const { ammo } = heap;
  heap.reserve(0, "another physics world");

  // The bindings have no setters for the pool sizes, which are among the first five words.
  const info = new ammo.btDefaultCollisionConstructionInfo();
  const first = ammo.getPointer(info) >>> 2;
  for (let at = first; at < first + 5; at++) {
    if (ammo.HEAP32[at] === DEFAULT_POOL_SIZE) ammo.HEAP32[at] = POOL_SIZE;
  }
  const configuration = new ammo.btDefaultCollisionConfiguration(info);
  ammo.destroy(info);

  const dispatcher = new ammo.btCollisionDispatcher(configuration);
  // By default a contact is forgotten once it drifts by 2% of the body's size, which a small body
  // does at every step. The flag is the first field, after the table of virtual methods.
  ammo.HEAP32[(ammo.getPointer(dispatcher) >>> 2) + 1] &= ~RELATIVE_CONTACT_DISTANCE;

  const broadphase = new ammo.btDbvtBroadphase();
  const solver = new ammo.btSequentialImpulseConstraintSolver();
  const raw = new ammo.btDiscreteDynamicsWorld(dispatcher, broadphase, solver, configuration);
  raw.getSolverInfo().set_m_splitImpulse(true);
  raw.getSolverInfo().set_m_splitImpulsePenetrationThreshold(-GENTLE_DEPTH);
  // Bullet starts each step from 85% of the last one's impulses, under which a stack of eight
  // crates sways and falls. With all of them, one of twelve stands and sleeps.
  const settings = ammo.getPointer(raw.getSolverInfo()) >>> 2;
  ammo.HEAPF32[settings + WARM_START_FIELD] = 1;
  ammo.HEAPF32[settings + SLOP_FIELD] = SLOP;
  allowFrictionDirections(heap, raw);

  return {
    raw,
    borrowed: false,
    slop: SLOP,
    destroy() {
      for (const part of [raw, solver, broadphase, dispatcher, configuration]) ammo.destroy(part);
    },
  };
}

export function borrowBulletWorld(heap: Heap, raw: Ammo.btDiscreteDynamicsWorld): BulletWorld {
  allowFrictionDirections(heap, raw);
  return { raw, borrowed: true, slop: 0, destroy() {} };
}

/** It changes nothing for Bullet's own contacts, which give none. */
function allowFrictionDirections({ ammo }: Heap, raw: Ammo.btDiscreteDynamicsWorld): void {
  ammo.HEAP32[(ammo.getPointer(raw.getSolverInfo()) >>> 2) + MODE_FIELD] |=
    GIVEN_FRICTION_DIRECTIONS;
}
