import { describe, readOptions, RopekitError, rule, type Rules } from "../../common/mod.ts";
import type { Behaviour, InteractablePreset, InteractablesOptions } from "./api.ts";

const BUILT_IN = ["instant", "toggle", "hold"] as const;

export const MAX_VALUE = 2 ** 31 - 1;

/** A behaviour, with the built-in one that it extends named. */
export type CheckedBehaviour = Behaviour & Required<Pick<Behaviour, "extends">>;

export interface InteractableSettings {
  readonly presets: Readonly<Record<string, InteractablePreset>>;
  readonly behaviours: Readonly<Record<string, CheckedBehaviour>>;
}

function presetRules(behaviours: readonly string[], usual: string): Rules<InteractablePreset> {
  return {
    behaviour: rule.choice(behaviours, usual),
    reach: rule.number({ min: 0.1, max: 100, unit: "m", default: 2.5 }),
    radius: rule.number({ min: 0, max: 10, unit: "m", default: 0.1 }),
    startsOn: rule.boolean(false),
    holdTime: rule.number({ min: 0.05, max: 60, unit: "s", default: 1 }),
    speedLimit: rule.nullable(rule.number({ min: 0, max: 1000, unit: "m/s" })),
    speedGrace: rule.number({ min: 0, max: 60, unit: "s", default: 0 }),
    cooldown: rule.number({ min: 0, max: 3600, unit: "s", default: 0 }),
    cooldownOnCancel: rule.boolean(false),
  };
}

export function readSettings(options: InteractablesOptions | undefined): InteractableSettings {
  const { presets: given, behaviours } = readOptions("interactables()", {
    presets: rule.record((preset) => preset),
    behaviours: rule.record(rule.object<CheckedBehaviour>({
      extends: rule.choice(BUILT_IN, "instant"),
      allows: rule.optional(rule.callback()),
      complete: rule.optional(rule.callback()),
      speed: rule.optional(rule.callback()),
    })),
  }, options);

  for (const name of BUILT_IN) {
    if (name in behaviours) {
      throw new RopekitError(
        "invalid-value",
        `interactables().behaviours: ${describe(name)} is built in. Extend it under another name.`,
      );
    }
    behaviours[name] = { extends: name };
  }

  // Sorted, since a preset travels as its place in the list.
  const presets = [...new Set([...BUILT_IN, ...Object.keys(given)])].sort().map((name) => {
    const usual = BUILT_IN.find((builtIn) => builtIn === name) ?? "instant";
    const rules = presetRules(Object.keys(behaviours), usual);
    return [name, readOptions(`interactables().presets.${name}`, rules, given[name])];
  });
  return { presets: Object.fromEntries(presets), behaviours };
}
