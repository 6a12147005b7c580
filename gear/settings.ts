// The range and default of everything in `definitions.ts`, and the checks between definitions.

import { describe, invalid, readOptions, RopekitError, type Rule, rule } from "../common/mod.ts";
import type { Ropes } from "../rope/mod.ts";
import type {
  BladeKey,
  EffectDefinition,
  GearOptions,
  Grip,
  HitboxDefinition,
  Modifiers,
  MoveWindow,
  SocketDefinition,
  Stats,
  TagDefinition,
} from "./definitions.ts";

/** These two keep the largest build within the bytes that one request may carry. */
export const MAX_ID_LENGTH = 24, MAX_SOCKETS = 8;
export const MAX_TAGS = 16, MAX_HITBOXES = 8;

/** In metres: a hitbox's radius, unless it is given a larger one. */
export const BLADE_RADIUS = 0.05;

const STAT_LIMIT = 1_000_000;

export const STAT_RANGES = {
  reach: { min: 0.05, max: 200, unit: "m", default: 1 },
  reelSpeed: { min: 0, max: 50, unit: "m/s", default: 8 },
  charges: { min: 0, max: 10_000, integer: true, default: 0 },
  interval: { min: 0, max: 60, unit: "s", default: 0 },
} as const;

export interface GearSettings {
  readonly tools: Named<ToolSettings>;
  readonly parts: Named<PartSettings>;
  readonly movesets: Named<MovesetSettings>;
  readonly slots: number;
  readonly maxJump: number;
  readonly bodiesShield: boolean;
}

/** Its keys are in the same order on every peer, however the game listed them. */
type Named<T> = Readonly<Record<string, T>>;

export interface ToolSettings {
  readonly stats: Stats;
  readonly sockets: Named<Required<SocketDefinition>>;
  readonly tags: Named<Required<TagDefinition>>;
  readonly moveset: string | null;
  readonly input: string | null;
  readonly grapple: string | null;
  readonly acquirable: boolean;
  readonly rest: Required<Grip>;
}

export interface PartSettings extends Required<Modifiers> {
  readonly kind: string;
}

export interface MovesetSettings {
  readonly modes: Named<ModeSettings>;
  readonly mode: string;
  readonly buffer: number;
  readonly keepsCombo: boolean;
  readonly reach: number;
}

export interface ModeSettings {
  readonly openers: Named<string>;
  readonly moves: Named<MoveSettings>;
}

export interface MoveSettings {
  readonly duration: number;
  readonly blade: readonly Required<BladeKey>[];
  readonly active: MoveWindow | null;
  readonly hitboxes: readonly HitboxSettings[];
  readonly combo: MoveWindow | null;
  readonly next: Named<string>;
  readonly effects: readonly Required<EffectDefinition>[];
}

export interface HitboxSettings extends Required<HitboxDefinition> {
  readonly blade: readonly Required<BladeKey>[] | null;
}

export const DEFAULT_GRIP: Required<Grip> = {
  hilt: { x: 0.25, y: -0.35, z: -0.35 },
  yaw: 0,
  pitch: 0,
  roll: 0,
};

/** Checks the options of `gear()`. The error names the entry that is wrong. */
export function readSettings(options: GearOptions | undefined): GearSettings {
  const settings = readOptions<GearSettings>("gear()", {
    tools: named(readTool, 256),
    parts: named(rule.object({ kind: readId, ...modifierRules() }), 1024),
    movesets: named(readMoveset, 256),
    slots: rule.number({ min: 1, max: 16, integer: true, default: 4 }),
    maxJump: rule.number({ min: 0, max: 1000, unit: "m", default: 5 }),
    bodiesShield: rule.boolean(false),
  }, options);

  for (const [id, tool] of Object.entries(settings.tools)) {
    checkReferences(settings, tool, `gear().tools.${id}`);
  }
  return settings;
}

/** Checks what must wait for the room: that each tool's grapple is one of its rope presets. */
export function checkGrapples({ tools }: GearSettings, { presets }: Ropes): void {
  const known = Object.keys(presets).filter((name) => presets[name].mode === "grapple");
  for (const [id, { grapple }] of Object.entries(tools)) {
    rule.nullable(rule.choice(known))(grapple, `gear().tools.${id}.grapple`);
  }
}

function readId(value: unknown, key: string): string {
  const isId = typeof value === "string" && value.length <= MAX_ID_LENGTH &&
    /^[\w-]+$/.test(value) && value !== "__proto__";
  if (isId) return value;
  throw invalid(key, `an id of 1 to ${MAX_ID_LENGTH} letters, digits, "-" or "_"`, value);
}

function named<T>(item: Rule<T>, max: number): Rule<Named<T>> {
  return (value, key) => {
    const given = rule.record(item)(value, key), ids = Object.keys(given).sort();
    if (ids.length > max) {
      throw new RopekitError("limit", `${key} may have at most ${max} entries.`);
    }

    const sorted: Record<string, T> = Object.create(null);
    for (const id of ids) sorted[readId(id, `Each name in ${key}`)] = given[id];
    return sorted;
  };
}

function requireIn(entries: Named<unknown>, id: string, key: string): void {
  if (id in entries) return;
  const known = Object.keys(entries).map(describe).join(", ") || "none is defined";
  throw invalid(key, `one of those defined (${known})`, id);
}

function readNumbers(value: unknown, key: string): Named<number> {
  return named(rule.number({ min: -STAT_LIMIT, max: STAT_LIMIT }), 64)(value, key);
}

function modifierRules() {
  return { add: readNumbers, multiply: readNumbers };
}

function gripRules() {
  const angle = rule.number({ min: -4 * Math.PI, max: 4 * Math.PI, unit: "rad", default: 0 });
  const hilt = rule.vector({ unit: "m", limit: 5, default: DEFAULT_GRIP.hilt });
  return { hilt, yaw: angle, pitch: angle, roll: angle };
}

function readStats(value: unknown, key: string): Stats {
  const given = readNumbers(value, key);
  const standard = (name: keyof typeof STAT_RANGES) =>
    rule.number(STAT_RANGES[name])(given[name], `${key}.${name}`);

  return {
    ...given,
    reach: standard("reach"),
    reelSpeed: standard("reelSpeed"),
    charges: standard("charges"),
    interval: standard("interval"),
  };
}

function readTool(value: unknown, key: string): ToolSettings {
  const socket = rule.object<Required<SocketDefinition>>({
    takes: readId,
    required: rule.boolean(false),
    standard: rule.nullable(readId),
  });
  const tag = rule.object<Required<TagDefinition>>({
    ...modifierRules(),
    repeats: rule.boolean(false),
    blocks: rule.boolean(false),
    seconds: rule.number({ min: 0, max: 60, unit: "s", default: 0 }),
    refills: rule.boolean(false),
    group: rule.nullable(readId),
  });

  return readOptions<ToolSettings>(key, {
    stats: readStats,
    sockets: named(socket, MAX_SOCKETS),
    tags: named(tag, MAX_TAGS),
    moveset: rule.nullable(readId),
    input: rule.nullable(readId),
    grapple: rule.nullable(rule.text({ min: 1, max: 64 })),
    acquirable: rule.boolean(true),
    rest: rule.object(gripRules()),
  }, value);
}

function checkReferences({ parts, movesets }: GearSettings, tool: ToolSettings, key: string): void {
  for (const [id, { takes, standard }] of Object.entries(tool.sockets)) {
    if (standard === null) continue;
    const where = `${key}.sockets.${id}.standard`;
    requireIn(parts, standard, where);
    if (parts[standard].kind !== takes) throw invalid(where, `a part of kind "${takes}"`, standard);
  }

  for (const [id, { refills, seconds }] of Object.entries(tool.tags)) {
    if (refills && seconds === 0) {
      throw invalid(`${key}.tags.${id}.seconds`, "above 0 for a tag that refills", seconds);
    }
  }

  if (tool.moveset !== null) requireIn(movesets, tool.moveset, `${key}.moveset`);
  if (tool.input === null) return;
  const modes = tool.moveset === null ? [] : Object.values(movesets[tool.moveset].modes);
  if (!modes.some(({ openers }) => tool.input! in openers)) {
    throw invalid(`${key}.input`, "an input that opens a move of the tool's moveset", tool.input);
  }
}

function readMoveset(value: unknown, key: string): MovesetSettings {
  const { mode, ...moveset } = readOptions(key, {
    modes: named(readMode, 16),
    mode: rule.optional(readId),
    buffer: rule.number({ min: 0, max: 5, unit: "s", default: 0.25 }),
    keepsCombo: rule.boolean(false),
    reach: rule.number({ min: 0.05, max: 10, unit: "m", default: 1 }),
  }, value);

  // The checked modes are sorted, so the first is looked for as the game wrote them.
  const [first] = Object.keys(Reflect.get(Object(value), "modes") ?? {});
  if (first === undefined) throw invalid(`${key}.modes`, "at least one mode", "none");
  requireIn(moveset.modes, mode ?? first, `${key}.mode`);
  return { ...moveset, mode: mode ?? first };
}

function readMode(value: unknown, key: string): ModeSettings {
  const rules = { openers: named(readId, 16), moves: named(readMove, 64) };
  const { openers, moves } = readOptions(key, rules, value);

  const checkEdges = (edges: Named<string>, where: string) =>
    Object.entries(edges).forEach(([input, move]) => requireIn(moves, move, `${where}.${input}`));
  checkEdges(openers, `${key}.openers`);
  for (const [id, { next }] of Object.entries(moves)) checkEdges(next, `${key}.moves.${id}.next`);
  return { openers, moves };
}

function readMove(value: unknown, key: string): MoveSettings {
  const readDuration = rule.number({ min: 0.001, max: 30, unit: "s" });
  const duration = readDuration(Reflect.get(Object(value), "duration"), `${key}.duration`);
  const moment = { min: 0, max: duration, unit: "s" };

  const readWindow: Rule<MoveWindow> = (value, key) => {
    const window = readOptions(key, { from: rule.number(moment), to: rule.number(moment) }, value);
    rule.number({ ...moment, min: window.from })(window.to, `${key}.to`);
    return window;
  };
  const effect = rule.object<Required<EffectDefinition>>({
    name: readId,
    at: rule.number({ ...moment, default: 0 }),
    scope: rule.choice(["host", "everyone", "owner"], "everyone"),
  });
  const readKeys: Rule<Required<BladeKey>[]> = (value, key) => {
    const readKey = rule.object({ at: rule.number(moment), ...gripRules() });
    const keys = rule.list(readKey, { max: 32 })(value, key);
    keys.forEach(({ at }, index) => {
      if (index > 0 && at <= keys[index - 1].at) {
        throw invalid(`${key}[${index}].at`, "later than the key before it", at);
      }
    });
    return keys;
  };
  const hitbox = rule.object<HitboxSettings>({
    name: readId,
    active: rule.nullable(readWindow),
    blade: rule.nullable(readKeys),
    reach: rule.nullable(rule.number({ min: 0.05, max: 10, unit: "m" })),
    start: rule.number({ min: 0, max: 1, default: 0 }),
    end: rule.number({ min: 0, max: 1, default: 1 }),
    radius: rule.number({ min: BLADE_RADIUS, max: 2, unit: "m", default: BLADE_RADIUS }),
    cuts: rule.boolean(true),
    group: rule.number({ min: 0, max: MAX_HITBOXES - 1, integer: true, default: 0 }),
  });

  const move = readOptions<MoveSettings>(key, {
    duration: readDuration,
    blade: readKeys,
    active: rule.nullable(readWindow),
    hitboxes: rule.list(hitbox, { max: MAX_HITBOXES }),
    combo: rule.nullable(readWindow),
    next: named(readId, 16),
    effects: rule.list(effect, { max: 16 }),
  }, value);

  move.hitboxes.forEach(({ active, start, end }, index) => {
    const where = `${key}.hitboxes[${index}]`;
    if (end <= start) throw invalid(`${where}.end`, "beyond its start", end);
    if (!active && !move.active) {
      throw invalid(`${where}.active`, "a window, since its move has none", active);
    }
  });
  return move;
}
