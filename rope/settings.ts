import { readOptions, type Rule, rule, type Rules } from "../common/mod.ts";
import { readEngines } from "./solver/checks.ts";
import type { RopeEngine } from "./solver/mod.ts";

/** What a rope is for. `ziplines()` and `swings()` act on ropes of their own modes. */
export type RopeMode = "plain" | "zipline" | "swing" | "grapple";

/** A sort of rope, as plain data. The defaults are those of the preset `"rope"`. */
export interface RopePreset {
  /** What it is for. Default `"plain"`. */
  readonly mode: RopeMode;
  /** 0.005 to 200 kg/m. Default 0.125. */
  readonly massPerMetre: number;
  /** 0.001 to 1 m. Default 0.02. */
  readonly radius: number;
  /** The length of a segment, unless a spawn gives their count. 0.02 to 50 m; default 0.25. */
  readonly segmentLength: number;
  /** How fast its velocity decays. 0 to 100 a second; default 0.3. */
  readonly damping: number;
  /** How fast it takes on the wind's velocity. 0 to 100 a second; default 0.7. */
  readonly drag: number;
  /** 0 to 10. Default 0.5. */
  readonly friction: number;
  /** Its friction where it is drawn tight round something. 0 to 10; default 0. */
  readonly wrapFriction: number;
  /** The share of its speed that it keeps in a bounce. 0 to 1; default 0. */
  readonly restitution: number;
  /** The force that would double its length. 10 to 1e9 N; default `null`, for no stretch. */
  readonly stretchStiffness: number | null;
  /** 0 to 10,000 N·m². Default 0. */
  readonly bendStiffness: number;
  /** The layers of level geometry and of bodies that it meets. 0 to 0x7fff; default all. */
  readonly collisionMask: number;
  /** Whether bodies push it about, and it wraps them. Default false. */
  readonly collidesWithBodies: boolean;
  /** Whether it bears the bodies that lie on it or run into it, and so collides. Default false. */
  readonly bearsBodies: boolean;
  /** Whether pawns push it about. Default false. */
  readonly collidesWithPawns: boolean;
  /** How near a pawn must be to act on it. 0 to 100 m; default 2.5. */
  readonly reach: number;
  /** Whether players may cut it. Default true. */
  readonly cuttable: boolean;
  /** The shortest piece that a cut or a tear leaves. 0.2 to 250 m; default 0.25. */
  readonly minLength: number;
  /** The tension at which it tears. 1 to 1e9 N; default `null`, for never. */
  readonly breakingTension: number | null;
  /** The stretch at which it tears, as a share of its length. 0.01 to 100; default `null`. */
  readonly breakingStretch: number | null;
  /** The angle between two segments at which it snaps. 0.01 to π rad; default `null`. */
  readonly breakingBend: number | null;
  /** How often the host sends its shape while it moves. 1 to 20 a second; default 5. */
  readonly correctionRate: number;
  /** How near a player must be to be sent that. 1 to 1,000,000 m; default `null`, the room's. */
  readonly relevance: number | null;
  /**
   * How far from every player's pawn it freezes, while it bears nothing. 1 to 1,000,000 m; default
   * `null`, for never.
   */
  readonly freezeDistance: number | null;
}

/** The presets that every room has. */
export type BuiltInPreset = "rope" | "cable" | "rubber" | "zipline" | "swing" | "grapple";

/** A preset as a game gives it: the keys in which it differs from another. */
export interface RopePresetOptions extends Partial<RopePreset> {
  /** The built-in preset that it starts from. Default: the one of its own name, or `"rope"`. */
  readonly extends?: BuiltInPreset;
}

/** The settings of `ropes()`. */
export interface RopesOptions {
  /** The game's own presets, and its changes to the built-in ones. At most 250. */
  presets?: Readonly<Record<string, RopePresetOptions>>;
  /** How many ropes may be spawned. Cuts may make as many again. 1 to 16,384; default 1,024. */
  maxRopes?: number;
  /** What may run this peer's solver, from `ropekit/solver`. Default `[wasmEngine]`. */
  engines?: readonly RopeEngine[];
}

/** What all peers must agree on. */
export interface RopesSettings {
  readonly presets: Readonly<Record<string, RopePreset>>;
  readonly maxRopes: number;
}

/** In m. */
export const SHORTEST_ROPE = 0.2, LONGEST_ROPE = 500;

const STEEL = { massPerMetre: 0.5, radius: 0.012, drag: 0.2, damping: 0.8, friction: 0.3 };

const BUILT_IN: Readonly<Record<BuiltInPreset, Partial<RopePreset>>> = {
  rope: {},
  cable: { ...STEEL, bendStiffness: 0.5 },
  rubber: { radius: 0.015, friction: 1, restitution: 0.3, stretchStiffness: 1000 },
  zipline: { ...STEEL, mode: "zipline", radius: 0.02, segmentLength: 1, damping: 2 },
  swing: { mode: "swing", massPerMetre: 0.4, radius: 0.03 },
  grapple: { mode: "grapple", massPerMetre: 0.05, radius: 0.01, segmentLength: 1, damping: 3 },
};

function presetRules(): Rules<RopePreset> {
  const between = (min: number, max: number, unit: string, fallback?: number) =>
    rule.number({ min, max, unit, default: fallback });

  return {
    mode: rule.choice(["plain", "zipline", "swing", "grapple"], "plain"),
    massPerMetre: between(0.005, 200, "kg/m", 0.125),
    radius: between(0.001, 1, "m", 0.02),
    segmentLength: between(0.02, 50, "m", 0.25),
    damping: between(0, 100, "per second", 0.3),
    drag: between(0, 100, "per second", 0.7),
    friction: between(0, 10, "", 0.5),
    wrapFriction: between(0, 10, "", 0),
    restitution: between(0, 1, "", 0),
    stretchStiffness: rule.nullable(between(10, 1e9, "N")),
    bendStiffness: between(0, 10_000, "N·m²", 0),
    collisionMask: rule.number({ min: 0, max: 0x7fff, integer: true, default: 0x7fff }),
    collidesWithBodies: rule.boolean(false),
    bearsBodies: rule.boolean(false),
    collidesWithPawns: rule.boolean(false),
    reach: between(0, 100, "m", 2.5),
    cuttable: rule.boolean(true),
    minLength: between(SHORTEST_ROPE, LONGEST_ROPE / 2, "m", 0.25),
    breakingTension: rule.nullable(between(1, 1e9, "N")),
    breakingStretch: rule.nullable(between(0.01, 100, "times its length")),
    breakingBend: rule.nullable(between(0.01, Math.PI, "rad")),
    correctionRate: between(1, 20, "per second", 5),
    relevance: rule.nullable(between(1, 1e6, "m")),
    freezeDistance: rule.nullable(between(1, 1e6, "m")),
  };
}

function readPreset(name: string, given: unknown, key: string): RopePreset {
  // `Object.keys` forgets which keys they are.
  const builtIn = Object.keys(BUILT_IN) as BuiltInPreset[];
  const parent = rule.choice(builtIn, builtIn.find((other) => other === name) ?? "rope");
  const rules = { extends: parent, ...presetRules() };

  const base = BUILT_IN[readOptions(key, rules, given).extends];
  const own = Object.entries(Object(given)).filter(([, value]) => value !== undefined);
  const merged = { ...base, ...Object.fromEntries(own) };
  const { extends: _, ...preset } = readOptions(key, rules, merged);
  const collidesWithBodies = preset.collidesWithBodies || preset.bearsBodies;
  return Object.freeze({ ...preset, collidesWithBodies });
}

const readPresets: Rule<RopesSettings["presets"]> = (value, key) => {
  const given = rule.record((preset) => preset)(value, key);
  rule.number({ min: 0, max: 250 })(Object.keys(given).length, `The count of ${key}`);

  // Sorted, so that peers number them alike in whatever order they were written.
  const presets: Record<string, RopePreset> = Object.create(null);
  for (const name of Object.keys({ ...BUILT_IN, ...given }).sort()) {
    presets[name] = readPreset(name, given[name], `${key}.${name}`);
  }
  return Object.freeze(presets);
};

export function readSettings(options: unknown): RopesSettings & { engines: readonly RopeEngine[] } {
  return readOptions("ropes()", {
    presets: readPresets,
    maxRopes: rule.number({ min: 1, max: 16_384, integer: true, default: 1024 }),
    engines: readEngines,
  }, options);
}
