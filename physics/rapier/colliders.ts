// The kit's shapes and surfaces, as Rapier describes them.

import { convexHull, type Pose, vec, type Vec3 } from "../../common/mod.ts";
import { thickness } from "../shapes/inset.ts";
import type { ConvexShape } from "../shapes/shape.ts";
import type { Rapier, RapierModule } from "./load.ts";

/** A cylinder's rim is rounded by this many metres, or this share of it. Sharp, it hops on meshes. */
const MOST_ROUNDING = 0.01, ROUNDING_SHARE = 0.1;

/** In metres: how far a hull with no volume is grown, since Rapier refuses one. */
const LEAST_HALF_THICKNESS = 0.005;

/** A group above all layers, which every body is in. So one of no layer still lands on the level. */
const BODY_GROUP = 0x8000;

export interface Surface {
  friction: number;
  restitution: number;
  layer: number;
  /** The level has none. */
  mask?: number;
}

export function describeConvex(
  { ColliderDesc }: RapierModule,
  shape: ConvexShape,
): Rapier.ColliderDesc {
  switch (shape.kind) {
    case "box":
      return ColliderDesc.cuboid(shape.size.x / 2, shape.size.y / 2, shape.size.z / 2);
    case "sphere":
      return ColliderDesc.ball(shape.radius);
    case "capsule":
      return ColliderDesc.capsule(shape.height / 2 - shape.radius, shape.radius);
    case "cylinder": {
      const rim = Math.min(MOST_ROUNDING, ROUNDING_SHARE * thickness(shape));
      return ColliderDesc.roundCylinder(shape.height / 2 - rim, shape.radius - rim, rim);
    }
    case "hull":
      return ColliderDesc.convexHull(coordinatesOf(withVolume(shape.points)))!;
  }
}

/** A face is a mesh of one triangle, which Rapier gives no other normal than the face's. */
export function describeTriangle(
  { ColliderDesc, TriMeshFlags }: RapierModule,
  corners: readonly Vec3[],
  isFace: boolean,
): Rapier.ColliderDesc {
  if (!isFace) return ColliderDesc.triangle(corners[0], corners[1], corners[2]);
  const flags = TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED;
  return ColliderDesc.trimesh(coordinatesOf(corners), Uint32Array.of(0, 1, 2), flags);
}

/** Gives a description its place and its surface. It has no mass: a body's is set as a whole. */
export function finish(
  { CoefficientCombineRule }: RapierModule,
  description: Rapier.ColliderDesc,
  { position, rotation }: Pose,
  { friction, restitution, layer, mask }: Surface,
): Rapier.ColliderDesc {
  const groups = mask === undefined ? layer << 16 | 0xffff : (layer | BODY_GROUP) << 16 | mask;
  return description
    .setTranslation(position.x, position.y, position.z)
    .setRotation(rotation)
    .setDensity(0)
    .setFriction(friction)
    .setFrictionCombineRule(CoefficientCombineRule.Multiply)
    .setRestitution(restitution)
    .setRestitutionCombineRule(CoefficientCombineRule.Max)
    .setCollisionGroups(groups >>> 0);
}

function coordinatesOf(points: readonly Vec3[]): Float32Array {
  return Float32Array.from(points.flatMap(({ x, y, z }) => [x, y, z]));
}

function withVolume(points: readonly Vec3[]): readonly Vec3[] {
  const isThick = convexHull(points).length > 0 &&
    thickness({ kind: "hull", points }) > LEAST_HALF_THICKNESS / 5;
  if (isThick) return points;

  const ways = [vec.of(1, 0, 0), vec.UP, vec.of(0, 0, 1)];
  return points.flatMap((point) =>
    ways.flatMap((way) =>
      [-1, 1].map((side) => vec.addScaled(point, way, side * LEAST_HALF_THICKNESS))
    )
  );
}
