import { invalid, readOptions, rule } from "../../common/mod.ts";
import type { HaulingOptions, Knot } from "./api.ts";

export interface HaulingSettings extends Readonly<Required<Omit<HaulingOptions, "mayUntie">>> {
  readonly mayUntie: boolean | "own-knots" | ((knot: Knot) => boolean);
}

export const SLING = { min: 0.2, max: 50, unit: "m" };

export function readSettings(options: unknown): HaulingSettings {
  return readOptions<HaulingSettings>("hauling()", {
    strength: rule.number({ min: 0, max: 1e6, unit: "N", default: 900 }),
    footing: rule.number({ min: 0, max: 100, unit: "times a pawn's weight", default: 1.5 }),
    bracing: rule.number({ min: 1, max: 100, default: 2 }),
    haulSpeed: rule.number({ min: 0.1, max: 10, unit: "m/s", default: 1.5 }),
    climbSpeed: rule.number({ min: 0, max: 10, unit: "m/s", default: 1.5 }),
    mayUntie(value, key) {
      if (value === undefined) return "own-knots";
      if (typeof value === "boolean") return value;
      if (typeof value === "function") return rule.callback<() => boolean>()(value, key);
      throw invalid(key, "true, false or a function", value);
    },
    sling: rule.number({ ...SLING, default: 0.6 }),
    slingReach: rule.number({ min: 0, max: 100, unit: "m", default: 4 }),
    trolleySpeed: rule.number({ min: 0.1, max: 50, unit: "m/s", default: 8 }),
    jerk: rule.boolean(false),
    drawAhead: rule.boolean(false),
  }, options);
}
