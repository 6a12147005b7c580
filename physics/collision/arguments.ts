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
import { convexShapeRule, isSize } from "../shapes/rules.ts";
import type { QueryFilter } from "../world.ts";

export type ShapeFilter = QueryFilter & { rotation?: Quat };

const EVERYTHING: ShapeFilter = {};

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
  return fits ? value : convexShapeRule(value, key);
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
