import { describe, readOptions, RopekitError, rule, type Rules } from "../../common/mod.ts";
import type { Ropes } from "../api.ts";
import type { RopeMode } from "../settings.ts";

/** What the presets of every ride on a rope have. */
export interface RiderPreset {
  /** From the rider's position up to its hand on the rope, 0 to 20 m. Default 2. */
  hang: number;
  /** What scales the velocity of a rider who leaves as it meant to, 0 to 10. Default 1. */
  exitScale: number;
  /** Added upward to that velocity, 0 to 100 m/s. Default 0. */
  exitKick: number;
  /** How long a rider may be held fast before it is dismounted `stuck`, 0.5 to 10 s. Default 3. */
  stuckTime: number;
  /** Whether a pawn that carries something may start the ride. Default false. */
  mountLaden: boolean;
  /** Whether a rider may grab, drop and throw. Default false. */
  freeHands: boolean;
}

/** The rules of a `RiderPreset`, with its defaults. Spread them among a ride's own. */
export function riderRules(): Rules<RiderPreset> {
  return {
    hang: rule.number({ min: 0, max: 20, unit: "m", default: 2 }),
    exitScale: rule.number({ min: 0, max: 10, default: 1 }),
    exitKick: rule.number({ min: 0, max: 100, unit: "m/s", default: 0 }),
    stuckTime: rule.number({ min: 0.5, max: 10, unit: "s", default: 3 }),
    mountLaden: rule.boolean(false),
    freeHands: rule.boolean(false),
  };
}

/**
 * A ride's values for each rope preset of its modes: the game's where it gave some, and else the
 * defaults. Values for a rope preset that is missing or of another mode would do nothing, and throw.
 */
export function presetsFor<Preset>(
  where: string,
  ropes: Ropes,
  modes: readonly RopeMode[],
  rules: Rules<Preset>,
  given: Readonly<Record<string, Preset>>,
): ReadonlyMap<string, Preset> {
  const names = Object.keys(ropes.presets).filter((name) =>
    modes.includes(ropes.presets[name].mode)
  );

  const stray = Object.keys(given).find((name) => !names.includes(name));
  if (stray !== undefined) {
    throw new RopekitError(
      "invalid-value",
      `${where} names ${describe(stray)}, which is not a preset of ropes() whose mode is ` +
        `${modes.map(describe).join(" or ")}. Those are: ${names.join(", ") || "none"}.`,
    );
  }

  const defaults = readOptions(where, rules);
  return new Map(names.map((name) => [name, given[name] ?? defaults]));
}
