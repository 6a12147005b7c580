import { type PlayerId, type Rule, rule, type Rules, type Vec3 } from "../common/mod.ts";
import { type ConvexShape, convexShapeRule } from "../physics/mod.ts";
import { characterRules, type CharacterSettings } from "./bridges/character/settings.ts";
import type { PawnInfo } from "./pawn.ts";

/** The fastest that a pawn moves, on each axis, in m/s. */
export const MAX_SPEED = 1000;

export const MAX_SOCKETS = 16;

export const AXES = ["x", "y", "z"] as const;

export interface PawnSettings {
  character: CharacterSettings;
  selectBridges: boolean;
  smoothing: number;
  solid: boolean;
}

export const pawnsRules: Rules<PawnSettings> = {
  character: rule.object(characterRules),
  selectBridges: rule.boolean(true),
  smoothing: rule.number({ min: 0, max: 1, unit: "s", default: 0.1 }),
  solid: rule.boolean(false),
};

/** A player, given as the roster's entry or as its id. */
export const playerRule: Rule<PlayerId | null> = rule.nullable((value, key) => {
  const isEntry = typeof value === "object" && value !== null && "id" in value;
  return rule.id<PlayerId>()(isEntry ? value.id : value, key);
});

/** A bridge's kind, `null` for none, or `undefined` to have one selected. */
export const bridgeRule: Rule<string | null | undefined> = rule.optional(
  rule.nullable(rule.text({ min: 1, max: 64 })),
);

export interface PawnDefinition {
  position: Vec3;
  player: PlayerId | null;
  yaw: number | undefined;
  kind: string;
  mass: number;
  shape: ConvexShape | null;
  bridge: string | null | undefined;
  sockets: Record<string, Vec3>;
  locked: PawnInfo["locked"];
}

export const pawnRules: Rules<PawnDefinition> = {
  position: rule.vector({ unit: "m" }),
  player: playerRule,
  yaw: rule.optional(rule.number({ min: -1e9, max: 1e9, unit: "rad" })),
  kind: rule.text({ min: 1, max: 64, default: "pawn" }),
  mass: rule.number({ min: 1, max: 10_000, unit: "kg", default: 80 }),
  shape: rule.nullable(convexShapeRule),
  bridge: bridgeRule,
  sockets: rule.record(rule.vector({ unit: "m", limit: 100 })),
  locked: rule.object({ position: rule.list(rule.choice(AXES), { max: 3 }) }),
};
