import type { Quat, Vec3 } from "../../common/mod.ts";

/** A convex shape, centred on its owner's origin. Capsules and cylinders stand along Y. */
export type ConvexShape =
  /** `size` is the whole extent on each axis. */
  | { kind: "box"; size: Vec3 }
  | { kind: "sphere"; radius: number }
  /** `height` includes both caps. */
  | { kind: "capsule"; radius: number; height: number }
  | { kind: "cylinder"; radius: number; height: number }
  /** 4 to 100,000 points. Of more than 64, those are kept that best keep its form. */
  | { kind: "hull"; points: readonly Vec3[] };

/** The shape of a rigid body. */
export type Shape =
  | ConvexShape
  | {
    kind: "compound";
    children: readonly { shape: ConvexShape; position?: Vec3; rotation?: Quat }[];
  };

/** Triangles, for level geometry. Without `indices`, each three points are one triangle. */
export interface MeshShape {
  /** Tells it from the other shapes. */
  kind: "mesh";
  /** x, y, z for each point. */
  positions: ArrayLike<number>;
  /** Three points for each triangle. */
  indices?: ArrayLike<number>;
}

/** The shape of a piece of level geometry. */
export type StaticShape = Shape | MeshShape;
