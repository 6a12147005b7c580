// What any peer can tell of a ride. Its place is read off the pawn as drawn, so it costs no bytes.

import { clamp, type PawnId, vec, type Vec3 } from "../common/mod.ts";
import { TICK_SECONDS } from "../net/mod.ts";
import { handAt, type RideContext } from "../rope/mod.ts";
import type { ZiplineRide } from "./api.ts";
import type { Line } from "./line.ts";
import { directionOf, type Lines, type RideRow } from "./state.ts";

/** How far, in metres, a rider who is still being eased in may pull the cable off its curve. */
const MAX_PULL = 0.5;

export function describeRide(
  { net, pawns }: RideContext,
  lines: Lines,
  pawn: PawnId,
  row: RideRow,
): ZiplineRide {
  const { rope, mountPoint, mountTick } = row, direction = directionOf(row);
  const facts = { pawn, rope, direction, mountPoint, mountTick };
  const line = lines.at(rope, net.drawTick), view = pawns.view(pawn);
  if (!line || !view) return { ...facts, place: mountPoint, progress: 0 };

  // A pawn without a bridge stays where it is, and only the clock tells how far its ride has got.
  const ridden = line.preset.speed * (net.drawTick - mountTick) * TICK_SECONDS;
  const reached = pawns.get(pawn)?.bridge === null
    ? mountPoint + direction * ridden / line.span
    : line.nearest(view.position);

  const whole = line.exit(direction) - mountPoint;
  const progress = whole * direction > 0 ? clamp((reached - mountPoint) / whole, 0, 1) : 1;
  return { ...facts, place: mountPoint + whole * progress, progress };
}

/** Where a rider at `position` holds the cable. Each side gets its share of the rope's length. */
export function gripOn(line: Line, position: Vec3): { at: number; position: Vec3 } {
  const cable = line.cableAt(line.withinMargins(line.nearest(position)));
  const pull = vec.limit(vec.subtract(handAt(position, line.preset), cable), MAX_PULL);

  const hand = vec.add(cable, pull), behind = vec.distance(line.from, hand);
  return { at: behind / (behind + vec.distance(hand, line.to)), position: hand };
}
