// The points at which two convex shapes touch, given the direction between them: the corners of the
// overlap of their facing sides, as seen along that direction.

import { vec, type Vec3 } from "../../../common/mod.ts";
import { combine, cross, scale } from "../../in_place.ts";
import type { Convex } from "../convex.ts";
import { Polygon } from "./polygon.ts";
import { supportFace } from "./support_face.ts";

/** A face whose normal has less than this along the direction is seen edge on. */
const EDGE_ON = 0.1;

/** Segments that cross at a smaller sine than this lie along each other. */
const PARALLEL = 0.05;

/** Takes a point on the lower shape, and how far the upper one is above it along the normal. */
export type Found = (point: Vec3, gap: number) => void;

const upperSide = /* @__PURE__ */ new Polygon(), lowerSide = /* @__PURE__ */ new Polygon();
const upperNormal = /* @__PURE__ */ vec.of(), lowerNormal = /* @__PURE__ */ vec.of();
const down = /* @__PURE__ */ vec.of(), axis = /* @__PURE__ */ vec.of();
const spare = /* @__PURE__ */ vec.of();

/** `normal` points from `lower` to `upper`. */
export function findManifold(upper: Convex, lower: Convex, normal: Vec3, found: Found): void {
  scale(vec.copy(normal, down), -1);
  const radii = upper.radius + lower.radius;
  const top = facingSide(upper, down, upperSide, upperNormal);
  const bottom = facingSide(lower, normal, lowerSide, lowerNormal);
  const report = (onCore: Vec3, gap: number) =>
    found(vec.addScaled(onCore, normal, lower.radius), gap - radii);

  if (bottom.count >= 3) {
    overlap(top, bottom, lowerNormal, normal);
    for (let i = 0; i < top.count; i++) {
      const gap = heightOver(bottom, lowerNormal, top.points[i], normal);
      report(combine(top.points[i], down, gap, spare), gap);
    }
  } else if (top.count >= 3) {
    overlap(bottom, top, upperNormal, down);
    for (let i = 0; i < bottom.count; i++) {
      report(bottom.points[i], heightOver(top, upperNormal, bottom.points[i], down));
    }
  } else if (top.count === 2 && bottom.count === 2) {
    meetSegments(top, bottom, normal, report);
  }
}

/** Whether a shape has a flat face with this normal. */
export function hasFace(convex: Convex, normal: Vec3): boolean {
  const side = supportFace(convex, normal, lowerSide);
  return side.count >= 3 && Math.abs(vec.dot(side.normal(lowerNormal), normal)) > 1 - 1e-7;
}

/** The support face, with its normal. One that is seen edge on becomes its leading edge. */
function facingSide(convex: Convex, direction: Vec3, out: Polygon, normal: Vec3): Polygon {
  const { count, points } = supportFace(convex, direction, out);
  if (count < 3 || Math.abs(vec.dot(out.normal(normal), direction)) >= EDGE_ON) return out;

  const leading = points.slice(0, count).sort((a, b) =>
    vec.dot(b, direction) - vec.dot(a, direction)
  );
  points.splice(0, count, ...leading);
  out.count = 2;
  return out;
}

/** Cuts `subject` down to what lies over a face, as seen along a direction. */
function overlap(subject: Polygon, face: Polygon, faceNormal: Vec3, direction: Vec3): void {
  scale(vec.copy(direction, axis), Math.sign(vec.dot(faceNormal, direction)));
  for (let i = 0; i < face.count && subject.count > 0; i++) {
    const from = face.points[i], to = face.points[(i + 1) % face.count];
    subject.clip(from, cross(axis, combine(to, from, -1, spare), spare));
  }
}

/** How far a point is from a face's plane, along a direction. */
function heightOver(face: Polygon, faceNormal: Vec3, point: Vec3, direction: Vec3): number {
  const offset = combine(point, face.points[0], -1, spare);
  return vec.dot(offset, faceNormal) / vec.dot(direction, faceNormal);
}

/** Two segments meet where they cross, or at the two ends of the stretch that they share. */
function meetSegments(top: Polygon, bottom: Polygon, normal: Vec3, found: Found): void {
  const [start, end] = bottom.points, along = vec.subtract(end, start);
  const side = vec.normalize(vec.cross(normal, along)), ahead = vec.cross(side, normal);
  const length = vec.dot(along, ahead);
  if (!(length > 1e-6)) return;

  const slant = vec.dot(vec.normalize(vec.subtract(top.points[1], top.points[0])), side);
  if (Math.abs(slant) > PARALLEL) {
    const [from, to] = top.points;
    const share = vec.dot(vec.subtract(start, from), side) / vec.dot(vec.subtract(to, from), side);
    vec.copy(vec.lerp(from, to, share), from);
    top.count = share >= 0 && share <= 1 ? 1 : 0;
  }
  top.clip(start, ahead);
  top.clip(end, vec.scale(ahead, -1));

  for (let i = 0; i < top.count; i++) {
    const offset = vec.subtract(top.points[i], start);
    const below = vec.addScaled(start, along, vec.dot(offset, ahead) / length);
    found(below, vec.dot(vec.subtract(top.points[i], below), normal));
  }
}
