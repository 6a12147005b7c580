import type { Bodies, Carry, Hauling, Joints, Pawns, PhysicsWorld, Ropes } from "ropekit";

/** The kit's features that the rules use. A room has them all, so it serves as one. */
export interface Kit {
  readonly bodies: Bodies;
  readonly carry: Carry;
  readonly hauling: Hauling;
  readonly joints: Joints;
  readonly pawns: Pawns;
  readonly physics: PhysicsWorld;
  readonly ropes: Ropes;
}
