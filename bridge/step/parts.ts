import type { Part } from "../seam.ts";

/** Every part's value for one pawn, by the part's name. It is replaced, never changed. */
export type Parts = Readonly<Record<string, unknown>>;

export function partOf<T>(parts: Parts, part: Part<T>): T {
  // Each value has been through its part's field.
  return parts[part.name] as T;
}
