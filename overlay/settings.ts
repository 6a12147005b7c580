import { clamp, describe, invalid, readOptions, rule } from "../common/mod.ts";
import type { ConditionedTransport, Player } from "../net/mod.ts";
import type { Overlay, OverlayOptions } from "./api.ts";

type Options =
  & Required<Omit<OverlayOptions<unknown>, "parent" | "transport">>
  & Pick<OverlayOptions<unknown>, "parent" | "transport">;

/** The options, checked; and whether colliders are drawn, which outlasts a spell at level 0. */
export type Settings = Options & { colliders: boolean };

/** What a game may draw on. The browser shows nothing that is put inside these. */
const CHILDLESS = ["canvas", "iframe", "img", "svg", "video"];

export function readSettings(options: unknown): Settings {
  const transport = rule.instance<ConditionedTransport>("a transport from withConditions()", [
    "setLink",
  ]);

  const checked = readOptions<Options>("createOverlay", {
    level: (value = 1, key) => readLevel(value, key),
    parent: rule.optional(rule.nullable(readParent)),
    transport: rule.optional(transport),
    nameOf: rule.callback(profileName),
    colliderRange: rule.number({ min: 1, max: 10_000, unit: "m", default: 30 }),
    refreshRate: rule.number({ min: 0.1, max: 60, unit: "a second", default: 4 }),
    fadeTime: rule.number({ min: 0.1, max: 60, unit: "s", default: 4 }),
    maxRefusals: rule.number({ min: 1, max: 100, integer: true, default: 6 }),
    maxRows: rule.number({ min: 1, max: 1000, integer: true, default: 12 }),
    maxLines: rule.number({ min: 0, max: 100_000, integer: true, default: 4000 }),
    correctionThreshold: rule.number({ min: 0, max: 100, unit: "m", default: 0.05 }),
  }, options);
  return { ...checked, nameOf: guarded(checked.nameOf), colliders: false };
}

function readParent(value: unknown, key: string): Element {
  const parent = rule.instance<Element>("an element", ["append", "closest"])(value, key);
  if (!CHILDLESS.includes(parent.localName)) return parent;
  throw invalid(key, "an element that shows its children, such as a div around the canvas", value);
}

/** A level often comes from a URL, so `NaN` is taken as off. */
export function readLevel(value: unknown, key: string): Overlay["level"] {
  if (typeof value !== "number") throw invalid(key, "a number", value);
  return ([0, 1, 2] as const)[clamp(Math.round(value || 0), 0, 2)];
}

/** A profile is a stranger's, so a fault in reading one is shown, and does not stop the frame. */
function guarded(nameOf: Options["nameOf"]): Options["nameOf"] {
  return (player) => {
    try {
      const name: unknown = nameOf(player);
      if (typeof name === "string") return name;
      return `player ${player.id} (nameOf gave ${describe(name)})`;
    } catch (error) {
      const thrown = error instanceof Error ? error.name : describe(error);
      return `player ${player.id} (nameOf threw ${thrown})`;
    }
  };
}

function profileName({ id, profile }: Player<unknown>): string {
  const name: unknown = Reflect.get(Object(profile), "name");
  return typeof name === "string" && name !== "" ? name : `player ${id}`;
}
