// On the host: how each rope that holds a pawn runs on this tick.

import type { PawnReading } from "../../../bridge/mod.ts";
import { type PawnId, pose, type RopeId, vec, type Vec3 } from "../../../common/mod.ts";
import { TICK_RATE } from "../../../net/mod.ts";
import type { Anchor, RopeEnd } from "../../places.ts";
import { anchorVelocity } from "../../riding/mod.ts";
import type { EndSection } from "../../seam.ts";
import { ENDS } from "../../state.ts";
import type { HaulContext } from "../context.ts";

/** In m: an anchor that is farther than this from its rope's end has been teleported. */
const JUMP = 1.5;

/** Ticks within which a rope that has been shortened counts as being winched in. */
const WINCH_SPAN = 12;

/** One end of a span, and the straight stretch of rope that leaves it. */
export interface SpanEnd {
  readonly span: Span;
  readonly end: RopeEnd;
  readonly anchor: Anchor;
  readonly point: Vec3;
  /** The first bend, or else the far end. */
  readonly pivot: Vec3;
  /** From the pivot to the middle of the rope that lies on it. */
  readonly clearance: Vec3;
  /** The unit vector toward the pivot, and the metres to it. */
  readonly inward: Vec3;
  readonly reach: number;
}

export interface PawnEnd extends SpanEnd {
  readonly anchor: Extract<Anchor, { kind: "pawn" }>;
}

/** The rope from a pawn to the next thing that holds it, as it would run if it were pulled tight. */
export class Span {
  readonly from: SpanEnd;
  readonly to: SpanEnd;
  readonly isBent: boolean;
  /** The metres by which its ends could part. It is negative when the rope is stretched. */
  readonly slack: number;

  /** The metres of rope in it. */
  readonly length: number;
  readonly load: EndSection["load"];
  /** In N: what its load was pulled with over the last tick. */
  readonly tension: number;

  constructor(readonly rope: RopeId, section: EndSection, points: Readonly<Record<RopeEnd, Vec3>>) {
    const { rope: length, anchors, load, tension } = section;
    // After a teleport, the rope lies as it did until this tick's end.
    const isStale = ENDS.some((end) => vec.distance(section[end], points[end]) > JUMP);
    const vias = isStale ? null : section.vias;

    const endOf = (end: RopeEnd, pivot: Vec3): SpanEnd => {
      const point = points[end], way = vec.subtract(pivot, point);
      const [inward, reach] = [vec.normalize(way), vec.length(way)];
      const clearance = vias ? section.clearances[end] : vec.ZERO;
      return { span: this, end, anchor: anchors[end], point, pivot, clearance, inward, reach };
    };
    this.from = endOf("from", vias?.[0] ?? points.to);
    this.to = endOf("to", vias?.[1] ?? points.from);
    this.isBent = vias !== null;
    this.slack = length - this.from.reach - (vias ? section.wrapped + this.to.reach : 0);
    this.length = length;
    this.load = load;
    this.tension = tension;
  }
}

export function opposite(end: RopeEnd): RopeEnd {
  return end === "from" ? "to" : "from";
}

export function farOf({ span, end }: SpanEnd): SpanEnd {
  return span[opposite(end)];
}

export function isPawnEnd(end: SpanEnd): end is PawnEnd {
  return end.anchor.kind === "pawn";
}

/** A pawn's own position has its footing where its player saw that. This brings it up to date. */
export function leadOf({ pawns }: HaulContext, { pawn, motion }: PawnReading): Vec3 {
  return vec.subtract(pawns.seam.present(pawn)!, motion.position);
}

/** How an end has really moved over the last few ticks, whatever moved it. */
export function travelOf({ net, ropes }: HaulContext, { span: { rope }, end }: SpanEnd): Vec3 {
  if (ropes.get(rope)!.heldAt) return vec.ZERO;
  return anchorVelocity((tick) => ropes.seam.anchorAt(rope, end, tick), net.tick);
}

/** How fast a span's rope is being shortened, in m/s. */
export function windingOf({ net, ropes }: HaulContext, { rope }: Span): number {
  const { length } = ropes.get(rope)!, earlier = ropes.seam.lengthAt(rope, net.tick - WINCH_SPAN);
  return Math.max(0, (earlier ?? length) - length) * TICK_RATE / WINCH_SPAN;
}

/** Each pawn's ends of the spans that hold it. */
export function measureSpans(
  context: HaulContext,
  candidates: Iterable<RopeId>,
): Map<PawnId, PawnEnd[]> {
  const byPawn = new Map<PawnId, PawnEnd[]>();
  for (const rope of candidates) {
    for (
      const end of measure(context, rope).flatMap(({ from, to }) => [from, to]).filter(isPawnEnd)
    ) {
      byPawn.set(end.anchor.pawn, [...byPawn.get(end.anchor.pawn) ?? [], end]);
    }
  }
  return byPawn;
}

function measure(context: HaulContext, rope: RopeId): Span[] {
  const { ropes } = context, info = ropes.get(rope);
  if (info?.mode !== "plain") return [];

  // Unless something holds the rope between them, two pawns share one span.
  const ends = ENDS.filter((end) => info[end].kind === "pawn").slice(0, info.heldAt ? 2 : 1);
  return ends.flatMap((end) => {
    const section = ropes.seam.sectionAt(rope, end);
    if (!section) return [];

    const { from, to } = section.anchors;
    if (from.kind === "pawn" && to.kind === "pawn" && from.pawn === to.pawn) return [];
    const start = locate(context, rope, "from", section),
      finish = locate(context, rope, "to", section);
    return start && finish ? new Span(rope, section, { from: start, to: finish }) : [];
  });
}

/** Where an anchor is, unless it can bear no pull, as a free end or a carried body cannot. */
function locate(context: HaulContext, rope: RopeId, end: RopeEnd, section: EndSection) {
  const { net, bodies, pawns, ropes } = context, anchor = section.anchors[end];
  if (anchor.kind === "world" || anchor.kind === "rope") return section[end];
  if (anchor.kind === "body") {
    const frame = !bodies.get(anchor.body)?.suspended && bodies.seam.present(anchor.body);
    return frame ? pose.toWorld(frame, anchor.point) : undefined;
  }

  if (anchor.kind === "pawn") {
    const reading = pawns.seam.read(anchor.pawn);
    return reading && vec.add(reading.socket(anchor.socket), leadOf(context, reading));
  }
  return ropes.seam.anchorAt(rope, end, net.tick);
}
