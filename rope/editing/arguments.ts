// What a game may pass to `room.ropes`.

import { type BodyId, type PawnId, readOptions, type Rule, rule, vec } from "../../common/mod.ts";
import { invalid, type RopeId, type Vec3 } from "../../common/mod.ts";
import type { Fixing } from "../path/stops.ts";
import type { Anchor, RopeEnd } from "../places.ts";
import { LONGEST_ROPE, SHORTEST_ROPE } from "../settings.ts";
import { ANCHOR_LIMIT, ENDS, FREE } from "../state.ts";

/** In m: how far from a body's centre a rope may be tied to it. */
const LONGEST_ARM = 1000;

/** An end as the game described it. */
export interface GivenEnd {
  readonly anchor: Anchor;
  /** Where a free or a moving end starts. */
  readonly start?: Vec3;
}

export const readPoint: Rule<Vec3> = (value, key) =>
  rule.vector({ unit: "m", limit: ANCHOR_LIMIT })(value, key);

export const readShare: Rule<number> = (value, key) =>
  rule.number({ min: 0, max: 1, unit: "(a share of the rope's length)" })(value, key);

export const readLength: Rule<number> = (value, key) =>
  rule.number({ min: SHORTEST_ROPE, max: LONGEST_ROPE, unit: "m" })(value, key);

export const readWhichEnd: Rule<RopeEnd> = (value, key) => rule.choice(ENDS)(value, key);

export const readEnd: Rule<GivenEnd> = (value, key) => {
  const given = Object(value);
  if ("free" in given) {
    return { anchor: FREE, start: readOptions(key, { free: readPoint }, value).free };
  }
  if ("moving" in given) {
    const start = readOptions(key, { moving: readPoint }, value).moving;
    return { anchor: { kind: "moving" }, start };
  }
  if ("body" in given) {
    const point = rule.vector({ unit: "m", limit: LONGEST_ARM, default: vec.ZERO });
    return {
      anchor: { kind: "body", ...readOptions(key, { body: rule.id<BodyId>(), point }, value) },
    };
  }
  if ("pawn" in given) {
    const socket = rule.text({ max: 64, default: "waist" });
    return {
      anchor: { kind: "pawn", ...readOptions(key, { pawn: rule.id<PawnId>(), socket }, value) },
    };
  }
  if ("rope" in given) {
    const place = readOptions(key, { rope: rule.id<RopeId>(), at: readShare }, value);
    return { anchor: { kind: "rope", ...place } };
  }
  if (!("x" in given || "y" in given || "z" in given)) {
    const kinds = "a point, or an object with body, pawn, rope, moving or free";
    throw invalid(
      key,
      kinds,
      typeof value === "object" && value ? Object.keys(value).join(", ") : value,
    );
  }
  return { anchor: { kind: "world", point: readPoint(value, key) } };
};

export const readFixing: Rule<Fixing> = (value, key) => {
  const given = Object(value);
  if (!("body" in given || "x" in given || "y" in given || "z" in given)) {
    throw invalid(key, "a point, or { body, point }", value);
  }
  const { anchor } = readEnd(value, key);
  if (anchor.kind === "body") return { body: anchor.body, point: anchor.point };
  return { body: null, point: readPoint(value, key) };
};
