// Byte offsets of the fields of Bullet 2.82's structures that ammo.js's bindings cannot write,
// or are too slow to read.

/** `btManifoldPoint`. A is the first object of its manifold, and the normal points toward it. */
export const Point = {
  localA: 0,
  localB: 16,
  onB: 32,
  onA: 48,
  normal: 64,
  distance: 80,
  friction: 84,
  restitution: 92,
  hasFrictionDirection: 116,
  impulse: 120,
  frictionImpulse: 124,
  frictionDirection: 152,
  size: 184,
} as const;

/** `btPersistentManifold`. `index` is its place in the dispatcher's list. */
export const Manifold = {
  points: 4,
  objectA: 740,
  objectB: 744,
  count: 748,
  reach: 756,
  index: 768,
  size: 772,
  capacity: 4,
} as const;

/** The list of manifolds in a `btCollisionDispatcher`. */
export const Dispatcher = { count: 12, capacity: 16, manifolds: 20 } as const;

/** The filter of a `btHashedOverlappingPairCache`. */
export const PairCache = { filter: 24 } as const;

/** `btBroadphaseProxy`. The group and the mask are 16 bits each. */
export const Proxy = { object: 0, group: 4, mask: 6 } as const;

/** `btCollisionObject`. */
export const CollisionObject = { activation: 216 } as const;

/** `btCollisionObjectWrapper`. */
export const Wrapper = { object: 8 } as const;
