import { invalid, readOptions, rule, type Rules } from "../../common/mod.ts";
import { riderRules } from "../riding/mod.ts";
import type { GrappleShot, SwingPreset, SwingsOptions } from "./api.ts";

export interface SwingSettings {
  readonly presets: Readonly<Record<string, SwingPreset>>;
  readonly mayGrapple: NonNullable<SwingsOptions["mayGrapple"]>;
}

export function presetRules(): Rules<SwingPreset> {
  return {
    ...riderRules(),
    pump: rule.number({ min: 0, max: 100, unit: "m/s²", default: 3 }),
    pumpLimit: rule.number({ min: 0, max: 200, unit: "m/s", default: 15 }),
    drag: rule.number({ min: 0, max: 10, unit: "per second", default: 0.05 }),
    climbSpeed: rule.number({ min: 0, max: 100, unit: "m/s", default: 2 }),
    reelSpeed: rule.number({ min: 0, max: 100, unit: "m/s", default: 8 }),
    minLength: rule.number({ min: 0.2, max: 500, unit: "m", default: 1 }),
    range: rule.number({ min: 0.2, max: 500, unit: "m", default: 30 }),
    bites: rule.number({ min: 0, max: 0x7fff, integer: true, default: 0x7fff }),
    wraps: rule.boolean(true),
    towMass: rule.number({ min: 0, max: 1e6, unit: "kg", default: 40 }),
  };
}

export function readSettings(options: unknown): SwingSettings {
  return readOptions<SwingSettings>("swings()", {
    presets: rule.record(rule.object(presetRules())),
    mayGrapple(value = true, key) {
      if (typeof value === "boolean") return value;
      if (typeof value === "function") return rule.callback<() => boolean>()(value, key);
      throw invalid(key, "true, false or a function", value);
    },
  }, options);
}

export function readShot(shot: unknown): GrappleShot & { preset: string } {
  return readOptions("A grapple's shot", {
    preset: rule.text({ max: 64, default: "grapple" }),
    range: rule.optional(rule.number({ min: 0, max: 500, unit: "m" })),
    reelSpeed: rule.optional(rule.number({ min: 0, max: 100, unit: "m/s" })),
  }, shot);
}
