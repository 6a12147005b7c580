import {
  type BodyId,
  readOptions,
  RopekitError,
  type Rule,
  rule,
  type Rules,
  vec,
  type Vec3,
} from "../../common/mod.ts";
import type { JointInfo, JointKind, JointSettings } from "./api.ts";

export const KINDS = ["hinge", "slider", "ball", "fixed"] as const;

type Settings = Pick<JointInfo, keyof JointSettings>;

interface CheckedOptions extends Settings {
  kind: JointKind;
  body: BodyId;
  to: BodyId | null;
  point: Vec3 | undefined;
  /** Of unit length. */
  axis: Vec3 | undefined;
  collide: boolean;
}

/** In N, N·m, and those for each metre or radian. */
const MOST_FORCE = 1e12;
/** The furthest that an angle or a travel can be set, for each kind that has one. */
const REACH = { hinge: 1_000_000, slider: 10_000, ball: Math.PI };

export function readJoint(given: unknown): CheckedOptions {
  const where = "joints.spawn", kindRule = rule.choice(KINDS);
  const isObject = typeof given === "object" && given !== null;
  const kind = isObject ? kindRule(Reflect.get(given, "kind"), `${where}.kind`) : "fixed";
  const point = rule.vector({ unit: "m" });

  return readOptions<CheckedOptions>(where, {
    kind: kindRule,
    body: rule.id<BodyId>(),
    to: rule.nullable(rule.id<BodyId>()),
    point: kind === "hinge" || kind === "ball" ? point : rule.optional(point),
    axis: kind === "hinge" || kind === "slider" ? direction : rule.optional(direction),
    collide: rule.boolean(false),
    ...settingRules(kind),
  }, given);
}

/** Checks a change to a joint's settings, and gives all of them as they will be. */
export function readChange(info: JointInfo, given: unknown): Settings {
  const { limits, cone, motor, spring, breakForce, breakTorque } = settingRules(info.kind);
  const orElse = <T>(inner: Rule<T>, kept: T): Rule<T> => (value, key) =>
    value === undefined ? kept : inner(value, key);

  return readOptions<Settings>("joints.set", {
    limits: orElse(limits, info.limits),
    cone: orElse(cone, info.cone),
    motor: orElse(motor, info.motor),
    spring: orElse(spring, info.spring),
    breakForce: orElse(breakForce, info.breakForce),
    breakTorque: orElse(breakTorque, info.breakTorque),
  }, given);
}

function settingRules(kind: JointKind): Rules<Settings> {
  const none: Rule<null> = (value = null, key) => {
    if (value === null) return null;
    throw new RopekitError("invalid-value", `${key} does not apply to a ${kind} joint.`);
  };
  const breaking = {
    breakForce: rule.nullable(rule.number({ min: 0.001, max: MOST_FORCE, unit: "N" })),
    breakTorque: rule.nullable(rule.number({ min: 0.001, max: MOST_FORCE, unit: "N·m" })),
  };
  if (kind === "fixed") return { limits: none, cone: none, motor: none, spring: none, ...breaking };

  const [unit, force] = kind === "slider" ? ["m", "N"] : ["rad", "N·m"];
  const place = { min: -REACH[kind], max: REACH[kind], unit }, size = { min: 0, max: MOST_FORCE };
  return {
    limits: rule.nullable(range(rule.number(place))),
    cone: kind === "ball" ? rule.nullable(rule.number({ min: 0.01, max: 3, unit })) : none,
    motor: rule.nullable(rule.object({
      speed: rule.number({ min: -100, max: 100, unit: `${unit}/s` }),
      force: rule.number({ ...size, unit: force }),
    })),
    spring: rule.nullable(rule.object({
      stiffness: rule.number({ ...size, unit: `${force}/${unit}`, default: 0 }),
      damping: rule.number({ ...size, unit: `${force}·s/${unit}`, default: 0 }),
      rest: rule.number({ ...place, default: 0 }),
    })),
    ...breaking,
  };
}

function range(end: Rule<number>): Rule<{ min: number; max: number }> {
  return (value, key) => {
    const { min, max } = readOptions(key, { min: end, max: end }, value);
    if (min <= max) return { min, max };
    const message = `${key} are in the wrong order: min is ${min}, which is above max, ${max}.`;
    throw new RopekitError("invalid-value", message);
  };
}

function direction(value: unknown, key: string): Vec3 {
  const axis = rule.vector()(value, key);
  if (vec.length(axis) >= 1e-6) return vec.normalize(axis);
  throw new RopekitError("invalid-value", `${key} has no length, so it gives no direction.`);
}
