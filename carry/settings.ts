import { lerp, readOptions, RopekitError, rule, type Rules, vec } from "../common/mod.ts";
import type { CarryOptions, CarryPreset } from "./api.ts";

export const DEFAULT_PRESET = "light";

const WEIGHT_FACTORS = { light: 1, medium: 0.8, heavy: 0.55 };

/** The mass, in kg, that slows a holder as much as a `heavy` object does. */
const HEAVY_MASS = 50;

const BUILT_IN: Readonly<Record<string, Partial<CarryPreset>>> = {
  light: {},
  medium: { weight: "medium", throwSpeed: 9 },
  heavy: { weight: "heavy", throwSpeed: 5 },
};

export interface CarrySettings {
  readonly presets: Readonly<Record<string, CarryPreset>>;
  readonly easing: number;
}

function presetRules(base: Partial<CarryPreset> = {}): Rules<CarryPreset> {
  return {
    hold: rule.choice(["attached", "spring"], "attached"),
    strength: rule.number({ min: 1, max: 1_000_000, unit: "N", default: 400 }),
    holders: rule.number({ min: 1, max: 8, integer: true, default: 1 }),
    slipDistance: rule.number({ min: 0.1, max: 100, unit: "m", default: 2 }),
    weight: rule.choice(["light", "medium", "heavy"], base.weight ?? "light"),
    countsMass: rule.boolean(false),
    mass: rule.nullable(rule.number({ min: 0, max: 1_000_000, unit: "kg" })),
    reach: rule.number({ min: 0.1, max: 100, unit: "m", default: 2.5 }),
    socket: rule.text({ min: 1, max: 64, default: "hand" }),
    offset: rule.vector({ unit: "m", limit: 10, default: vec.ZERO }),
    rotation: rule.nullable(rule.rotation()),
    throwSpeed: rule.number({ min: 0, max: 100, unit: "m/s", default: base.throwSpeed ?? 12 }),
  };
}

export function readSettings(options: CarryOptions | undefined): CarrySettings {
  const { presets: given, easing } = readOptions("carry()", {
    presets: rule.record((preset) => preset),
    easing: rule.number({ min: 0, max: 1, unit: "s", default: 0.15 }),
  }, options);

  // Sorted, since a preset travels as its place in the list.
  const names = Object.keys({ ...BUILT_IN, ...given }).sort();
  const presets = names.map((name) => {
    const where = `carry().presets.${name}`;
    const preset = readOptions(where, presetRules(BUILT_IN[name]), given[name]);
    if (preset.hold === "spring" || preset.holders === 1) return [name, preset];
    throw new RopekitError(
      "invalid-value",
      `${where}.holders is ${preset.holders}, which needs hold: "spring".`,
    );
  });
  return { presets: Object.fromEntries(presets), easing };
}

/** What holding an object scales a pawn's top speed and acceleration by. */
export function speedFactorOf(preset: CarryPreset, bodyMass: number): number {
  const mass = preset.countsMass ? preset.mass ?? bodyMass : 0;
  const byMass = lerp(1, WEIGHT_FACTORS.heavy, mass / HEAVY_MASS);
  return Math.min(WEIGHT_FACTORS[preset.weight], Math.max(WEIGHT_FACTORS.heavy, byMass));
}
