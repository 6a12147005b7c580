import { describe, readOptions, RopekitError, rule, type Rules } from "../../common/mod.ts";
import type { Behaviour, InteractablePreset, InteractablesOptions } from "./api.ts";

/** A game's preset of one of these names adjusts it, and no behaviour may take the name. */
const BASIC = ["instant", "toggle", "hold"] as const;

/** These are everyday words, so a game's preset or behaviour of the same name takes its place. */
const READY_MADE = ["door", "lever", "pickup"] as const;

export type CheckedPreset = Required<InteractablePreset>;

export const MAX_VALUE = 2 ** 31 - 1;

/** A behaviour, with the built-in one that it extends named. */
export type CheckedBehaviour = Behaviour & Required<Pick<Behaviour, "extends">>;

export interface InteractableSettings {
  readonly presets: Readonly<Record<string, CheckedPreset>>;
  readonly behaviours: Readonly<Record<string, CheckedBehaviour>>;
}

function presetRules(behaviours: readonly string[], usual: string): Rules<CheckedPreset> {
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
    openTime: rule.number({ min: 0.05, max: 600, unit: "s", default: 1 }),
    positions: rule.number({ min: 2, max: 1000, integer: true, default: 3 }),
    returnTime: rule.nullable(rule.number({ min: 0.05, max: 86_400, unit: "s" })),
  };
}

export function readSettings(options: InteractablesOptions | undefined): InteractableSettings {
  const { presets: given, behaviours } = readOptions("interactables()", {
    presets: rule.record((preset) => preset),
    behaviours: rule.record(rule.object<CheckedBehaviour>({
      extends: rule.choice([...BASIC, ...READY_MADE], "instant"),
      allows: rule.optional(rule.callback()),
      complete: rule.optional(rule.callback()),
      speed: rule.optional(rule.callback()),
    })),
  }, options);

  for (const name of BASIC) {
    if (name in behaviours) {
      throw new RopekitError(
        "invalid-value",
        `interactables().behaviours: ${describe(name)} is built in. Extend it under another name.`,
      );
    }
    behaviours[name] = { extends: name };
  }
  for (const name of READY_MADE) {
    behaviours[name] ??= { extends: name };
    if (!(name in given)) given[name] = { behaviour: name };
  }

  // Sorted, since a preset travels as its place in the list.
  const presets = [...new Set([...BASIC, ...Object.keys(given)])].sort().map((name) => {
    const usual = BASIC.find((basic) => basic === name) ?? "instant";
    const rules = presetRules(Object.keys(behaviours), usual);
    return [name, readOptions(`interactables().presets.${name}`, rules, given[name])];
  });
  return { presets: Object.fromEntries(presets), behaviours };
}
