// Several riders on one line. They share a speed, so a gap that is there at the mount lasts until
// the one ahead is held up.

import { type PawnId, type RopeId, vec } from "../common/mod.ts";
import type { Pawns, PawnStep } from "../bridge/mod.ts";
import type { Line } from "./line.ts";
import type { RideRow, ZiplineRideKind } from "./state.ts";

/** Ticks for which a rider must have been seen not to move, to count as standing. */
const STANDING_TICKS = 6;

/** Another rider of the same line. */
export interface Neighbour {
  readonly row: RideRow;
  /** Where it is now, if this peer can tell. A client sees others in the past. */
  readonly place: number | undefined;
}

/** Who else rides a line. */
export function neighbours(
  pawns: Pawns,
  ride: ZiplineRideKind,
  step: PawnStep,
  rope: RopeId,
  line: Line,
): Neighbour[] {
  function placeOf(pawn: PawnId): number | undefined {
    if (step.role === "host") return pawns.seam.read(pawn)?.get(ride.state)?.place;

    const seen = pawns.seam.positionAt(pawn, step.viewTick);
    const earlier = pawns.seam.positionAt(pawn, step.viewTick - STANDING_TICKS);
    return seen && earlier && vec.distance(seen, earlier) < 0.01 ? line.nearest(seen) : undefined;
  }

  return ride.entries()
    .filter(([pawn, row]) => pawn !== step.pawn && row.rope === rope)
    .map(([pawn, row]) => ({ row, place: placeOf(pawn) }));
}

/** Whether a newcomer at `place` would be one too many, or too near another. */
export function isCrowded(line: Line, place: number, others: readonly Neighbour[]): boolean {
  const { maxRiders, gap } = line.preset;
  return others.length >= maxRiders ||
    others.some((other) =>
      other.place !== undefined && Math.abs(other.place - place) * line.span < gap
    );
}

/** How far a rider at `place` may go, as a share of the line, before it is too near the one ahead. */
export function roomAhead(
  line: Line,
  place: number,
  direction: number,
  others: readonly Neighbour[],
): number {
  const leads = others
    .map((other) => other.place === undefined ? 0 : (other.place - place) * direction)
    .filter((lead) => lead > 0);
  return Math.max(0, Math.min(...leads) - line.preset.gap / line.span);
}
