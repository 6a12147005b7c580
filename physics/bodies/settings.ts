import { type Rule, rule, type Rules, vec } from "../../common/mod.ts";
import { shapeRule } from "../shapes/rules.ts";
import type { BodiesOptions, BodyInfo, BodyOptions } from "./api.ts";

const ALL_LAYERS = 0x7fff;

/** The fastest that anything is set moving, on each axis, in m/s or rad/s. */
export const MAX_SPEED = 1000;

export const bodiesRules: Rules<Required<BodiesOptions>> = {
  fallLimit: rule.number({
    min: -rule.WORLD_LIMIT,
    max: rule.WORLD_LIMIT,
    unit: "m",
    default: -200,
  }),
};

export const AXES = ["x", "y", "z"] as const;

export const MAX_DAMPING = 10;

const dampingRule = (fallback: number) =>
  rule.number({ min: 0, max: MAX_DAMPING, unit: "/s", default: fallback });

/** Checks a list of axes. It gives each once, in order, and none by default. */
export const axesRule: Rule<readonly ("x" | "y" | "z")[]> = (value = [], key) => {
  const given = rule.list(rule.choice(AXES), { max: AXES.length })(value, key);
  return AXES.filter((axis) => given.includes(axis));
};

/** The range and default of each of a body's options. */
export const bodyRules: Rules<Required<BodyOptions> & Pick<BodyInfo, "damping" | "locked">> = {
  shape: shapeRule,
  position: rule.vector({ unit: "m" }),
  rotation: rule.rotation(),
  kind: rule.text({ min: 1, max: 64, default: "body" }),
  mass: rule.number({ min: 0.01, max: 1_000_000, unit: "kg", default: 10 }),
  kinematic: rule.boolean(false),
  velocity: rule.vector({ unit: "m/s", limit: MAX_SPEED, default: vec.ZERO }),
  friction: rule.number({ min: 0, max: 10, default: 0.6 }),
  restitution: rule.number({ min: 0, max: 1, default: 0 }),
  layer: rule.number({ min: 0, max: ALL_LAYERS, integer: true, default: 1 }),
  mask: rule.number({ min: 0, max: ALL_LAYERS, integer: true, default: ALL_LAYERS }),
  centreOfMass: rule.vector({ unit: "m", limit: 10_000, default: vec.ZERO }),
  damping: rule.object({ linear: dampingRule(0), angular: dampingRule(0.05) }),
  locked: rule.object({ position: axesRule, rotation: axesRule }),
};
