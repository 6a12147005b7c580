import { readOptions, rule, type Rules } from "../common/mod.ts";
import { riderRules } from "../rope/mod.ts";
import type { ZiplinePreset } from "./api.ts";

export interface ZiplineSettings {
  readonly presets: Readonly<Record<string, ZiplinePreset>>;
}

export function presetRules(): Rules<ZiplinePreset> {
  return {
    ...riderRules(),
    speed: rule.number({ min: 0.01, max: 100, unit: "m/s", default: 8 }),
    exitMargin: rule.number({ min: 0.1, max: 50, unit: "m", default: 1 }),
    sag: rule.number({ min: 0, max: 0.2, unit: "of the span", default: 0.01 }),
    easeRate: rule.number({ min: 0, max: 60, unit: "per second", default: 4 }),
    easeSpeed: rule.number({ min: 0, max: 100, unit: "m/s", default: 4 }),
    twoWay: rule.boolean(false),
    leaveEarly: rule.boolean(true),
    // A rope is simulated through eight grips.
    maxRiders: rule.number({ min: 1, max: 8, integer: true, default: 1 }),
    gap: rule.number({ min: 0, max: 100, unit: "m", default: 2 }),
  };
}

export function readSettings(options: unknown): ZiplineSettings {
  return readOptions("ziplines()", { presets: rule.record(rule.object(presetRules())) }, options);
}
