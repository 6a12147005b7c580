// What holds a rope between its ends.

import type { BodyId, Vec3 } from "../../common/mod.ts";
import { type Field, field } from "../../net/mod.ts";
import type { Anchor } from "../places.ts";

/** The most pulleys, pins and knots on one rope. */
export const MOST_STOPS = 64;

/** Where ropes are tied to each other. To the constraints it is a body, with mass but no size. */
export type KnotId = BodyId;

/** A point in a body's frame, or without one in the world. */
export interface Fixing {
  readonly body: BodyId | null;
  readonly point: Vec3;
}

/** Rope runs freely through a pulley. At a pin or a knot, the share `at` of it is held. */
export type Stop =
  | { readonly kind: "pulley" } & Fixing
  | { readonly kind: "pin"; readonly at: number } & Fixing
  | { readonly kind: "knot"; readonly at: number; readonly knot: KnotId };

export function shareField(): Field<number> {
  return field.number({ step: 1e-6, min: 0, max: 1 });
}

export function stopsField(): Field<readonly Stop[]> {
  const fixing = { body: field.nullable(field.id<BodyId>()), point: field.vector({ step: 0.001 }) };
  const at = shareField();
  const stop = field.union({
    pulley: fixing,
    pin: { at, ...fixing },
    knot: { at, knot: field.id<KnotId>() },
  });
  return field.list(stop, MOST_STOPS);
}

export function anchorOf({ body, point }: Fixing): Extract<Anchor, { kind: "world" | "body" }> {
  return body === null ? { kind: "world", point } : { kind: "body", body, point };
}

/** The body or the knot that it moves with, if any. */
export function moverOf(stop: Stop): BodyId | null {
  return stop.kind === "knot" ? stop.knot : stop.body;
}

/** Whether two lists hold a rope in the same way. */
export function areSameStops(a: readonly Stop[], b: readonly Stop[]): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
