// Places on a rope, as games and features alike name them.

import type { BodyId, PawnId, RopeId, Vec3 } from "../common/mod.ts";

/** One of a rope's two ends. */
export type RopeEnd = "from" | "to";

/** What an end is tied to. Points are rounded to 1 mm. */
export type Anchor =
  | { readonly kind: "free" }
  | { readonly kind: "world"; readonly point: Vec3 }
  | { readonly kind: "body"; readonly body: BodyId; readonly point: Vec3 }
  | { readonly kind: "pawn"; readonly pawn: PawnId; readonly socket: string }
  | { readonly kind: "moving" }
  | { readonly kind: "rope"; readonly rope: RopeId; readonly at: number };

/** A place on a rope. */
export interface RopePlace {
  /** Which rope. */
  readonly rope: RopeId;
  /** As a share of its length. */
  readonly at: number;
  /** Where that is in the world. */
  readonly point: Vec3;
}

/** The place on a rope that is nearest to a point or a ray. */
export interface NearestRope extends RopePlace {
  /** From the point or the ray to the rope's centre line, in m. */
  readonly distance: number;
}

/** Why a cut may be refused. */
export type CutReason =
  | "no-pawn"
  | "invalid-target"
  | "not-cuttable"
  | "already-cut"
  | "out-of-reach"
  | "no-line-of-sight";
