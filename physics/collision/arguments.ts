// Checks on a query's arguments. A character makes several queries a tick, so each check first
// tries a test that allocates nothing, and leaves the wording of errors to the full rule.

import {
  invalid,
  type Quat,
  quat,
  readOptions,
  rule,
  type Rules,
  type Vec3,
} from "../../common/mod.ts";
import type { ConvexShape } from "../shapes/shape.ts";
import { convexShapeRule, isSize, MAX_HULL_POINTS } from "../shapes/rules.ts";
import type { QueryFilter } from "../world.ts";

export type ShapeFilter = QueryFilter & { rotation?: Quat };

const EVERYTHING: ShapeFilter = {};

const simplified = /* @__PURE__ */ new WeakMap<object, { given: Vec3[]; hull: ConvexShape }>();

const filterRules: Rules<ShapeFilter> = {
  mask: (value, key) => {
    if (value === undefined) return undefined;
    if (typeof value === "number" && Number.isInteger(value)) return value;
    throw invalid(key, "a whole number whose bits are layers", value);
  },
  statics: /* @__PURE__ */ rule.boolean(true),
  bodies: (value = true, key) =>
    typeof value === "boolean" ? value : rule.callback<(body: number) => boolean>()(value, key),
  rotation: /* @__PURE__ */ rule.rotation(),
};

export function readPoint(value: Vec3, key: string): Vec3 {
  const fits = isCoordinate(value?.x) && isCoordinate(value.y) && isCoordinate(value.z);
  return fits ? value : rule.vector({ unit: "m" })(value, key);
}

export function readShape(value: ConvexShape, key: string): ConvexShape {
  const fits = value?.kind === "capsule"
    ? isSize(value.radius) && isSize(value.height) && value.height >= 2 * value.radius
    : value?.kind === "sphere" && isSize(value.radius);
  if (fits) return value;
  const isCloud = value?.kind === "hull" && value.points?.length > MAX_HULL_POINTS;
  return isCloud ? readCloud(value, key) : convexShapeRule(value, key);
}

/** Simplifies a hull of many points once, and again only if the game has changed them. */
function readCloud(value: ConvexShape & { kind: "hull" }, key: string): ConvexShape {
  const { points } = value, last = simplified.get(points);
  const isSame = ({ x, y, z }: Vec3, index: number) =>
    points[index]?.x === x && points[index].y === y && points[index].z === z;
  if (last?.given.length === points.length && last.given.every(isSame)) return last.hull;

  const hull = convexShapeRule(value, key);
  simplified.set(points, { given: points.map(({ x, y, z }) => ({ x, y, z })), hull });
  return hull;
}

export function readFilter(value: ShapeFilter | undefined, key: string): ShapeFilter {
  if (value === undefined) return EVERYTHING;
  return isPlainFilter(value) ? value : readOptions(key, filterRules, value);
}

export function rotationOf(filter: ShapeFilter): Quat {
  return filter.rotation ?? quat.IDENTITY;
}

function isPlainFilter(filter: ShapeFilter): boolean {
  if (typeof filter !== "object" || filter === null || Array.isArray(filter)) return false;
  for (const key in filter) {
    if (key !== "mask" && key !== "statics" && key !== "bodies") return false;
  }

  const { mask = 0, statics = true, bodies = true } = filter;
  return Number.isInteger(mask) && typeof statics === "boolean" &&
    (typeof bodies === "boolean" || typeof bodies === "function");
}

function isCoordinate(value: unknown): boolean {
  return typeof value === "number" && Math.abs(value) <= rule.WORLD_LIMIT;
}
