// Where a client draws its own chain. Its pawn is a round trip and a delay ahead of the others, which
// at a sprint is more than a rope's length. So a partner is drawn toward where this pawn's steps expect
// it: as far as the rope demands, or with `drawAhead` all the way. Each pawn down the chain is kept
// within its rope of the one before.

import { type PawnId, type RopeId, vec, type Vec3 } from "../../../common/mod.ts";
import { TICK_SECONDS } from "../../../net/mod.ts";
import type { RopeEnd } from "../../places.ts";
import type { HaulContext } from "../context.ts";
import { level, raised } from "./posture.ts";
import type { Roped } from "./roped.ts";

/** Seconds in which all but 1/e of a change in a pawn's lead is made up. */
const EASING = 0.08;

/** In m: a lead that has faded, and one that can only come of a teleport. */
const NEGLIGIBLE = 0.002, LONGEST_LEAD = 15;

/** In m: how far off its own pawn's past pose may be, which a player has only from its reports. */
const OWN_POSE_ERROR = 0.3;

/** In m: the height above its feet at which a pawn feels for walls, and how far it keeps from them. */
const KNEE = 0.6, CLEARANCE = 0.3;

/** The rope by which a pawn is joined to the chain, toward this player's pawn. */
interface Link {
  readonly rope: RopeId;
  readonly socket: string;
  readonly inner: { readonly pawn: PawnId; readonly socket: string };
}

/** How far ahead of the delayed clock a pawn is drawn, on this tick and on the one before. */
interface Lead {
  readonly now: Vec3;
  readonly before: Vec3;
  /** As much of it as was last shown. It has none once the pawn has left the chain, and all is shown. */
  drawn?: Vec3;
}

export function drawChain(context: HaulContext, roped: Roped): void {
  const { net, pawns, ropes, settings } = context,
    { seam } = pawns,
    leads = new Map<PawnId, Lead>();
  let links = new Map<PawnId, Link>();

  const own = () => pawns.own === null ? undefined : seam.read(pawns.own);
  const partnerOn = ({ rope }: Link) => own()?.get(roped.partners).find((one) => one.rope === rope);

  /** A pawn's link, unless the chain no longer reaches this player, or holds it by a leash and so tells of no partner. */
  function linkOf(pawn: PawnId): Link | undefined {
    const link = links.get(pawn);
    if (!link || !ropes.get(link.rope)) return undefined;
    const inner = link.inner.pawn;
    return (inner === pawns.own ? partnerOn(link) : linkOf(inner)) && link;
  }

  /**
   * How far apart a link's ends may be drawn. A rope that really is stretched is drawn so, whether
   * that is known from the last report or from the poses, either of which may be the newer.
   */
  function longest(link: Link, seen: Vec3, innerSeen: Vec3 | undefined): number {
    const { rope, inner } = link, stretch = partnerOn(link)?.stretch ?? 0;
    const unsure = inner.pawn === pawns.own ? OWN_POSE_ERROR : 0;
    const span = innerSeen ? vec.distance(seen, innerSeen) - unsure : Infinity;
    return Math.max(ropes.get(rope)!.length + stretch, span);
  }

  /** From where a pawn is on the delayed clock, to where this player's latest step had it. */
  function expectedLead(pawn: PawnId): Vec3 {
    const link = links.get(pawn);
    // A pawn that stands on another is drawn on its place on the delayed clock.
    if (!link || own()?.motion.carrier || roped.rows.get(pawn)?.strain === "hanging") {
      return vec.ZERO;
    }

    const partner = partnerOn(link);
    const seen = seam.positionAt(pawn, net.tick, link.socket);
    const lead = partner && seen ? level(vec.subtract(partner.at, seen)) : vec.ZERO;
    return vec.length(lead) < LONGEST_LEAD ? lead : vec.ZERO;
  }

  net.step("finish", {
    client() {
      links = linksFrom(context, pawns.own);
      for (const pawn of new Set([...links.keys(), ...leads.keys()])) {
        // A pawn that has left the chain eases back from where it was drawn.
        const last = leads.get(pawn), isLinked = !!linkOf(pawn);
        const before = (isLinked ? undefined : last?.drawn) ?? last?.now ?? vec.ZERO;
        const drawn = isLinked ? last?.drawn ?? vec.ZERO : undefined;
        const now = vec.lerp(expectedLead(pawn), before, Math.exp(-TICK_SECONDS / EASING));
        if (links.has(pawn) || vec.length(now) > NEGLIGIBLE) {
          leads.set(pawn, { now, before, drawn });
        } else leads.delete(pawn);
      }
    },
  });

  seam.shiftWith((pawn, usual) => {
    const lead = leads.get(pawn), link = linkOf(pawn);
    if (!lead) return undefined;

    const whole = vec.lerp(lead.before, lead.now, net.frameBlend);
    const inner = link && pawns.socket(link.inner.pawn, link.inner.socket);
    const seen = link && seam.positionAt(pawn, net.drawTick, link.socket);
    if (!inner || !seen) return lead.drawn ?? overGround(context, usual, whole);

    const innerSeen = seam.positionAt(link.inner.pawn, net.drawTick, link.inner.socket);
    const apart = vec.subtract(seen, inner), most = longest(link, seen, innerSeen);
    // A lead across the rope shortens it by little, so it goes no further than the inner pawn's does.
    const innerLead = innerSeen ? vec.distance(inner, innerSeen) : Infinity;
    const shown = settings.drawAhead
      ? whole
      : vec.limit(vec.scale(whole, leastShare(apart, whole, most)), innerLead);
    const shift = overGround(context, usual, shown);

    const span = vec.add(apart, shift), pull = vec.subtract(vec.limit(span, most), span);
    return lead.drawn = vec.length(pull) < LONGEST_LEAD ? vec.add(shift, pull) : shift;
  });
}

/** The least t from 0 to 1 for which |span + t·lead| is at most `length`, or comes nearest to that. */
function leastShare(span: Vec3, lead: Vec3, length: number): number {
  const excess = vec.dot(span, span) - length * length;
  const closing = -vec.dot(span, lead), square = vec.dot(lead, lead);
  if (excess <= 0 || closing <= 0 || square < NEGLIGIBLE * NEGLIGIBLE) return 0;
  return Math.min(
    1,
    (closing - Math.sqrt(Math.max(0, closing * closing - square * excess))) / square,
  );
}

/** Each pawn that ropes join to `own`, by the fewest ropes. */
function linksFrom({ ropes }: HaulContext, own: PawnId | null): Map<PawnId, Link> {
  const links = new Map<PawnId, Link>(), reached = new Set(own === null ? [] : [own]);
  for (const pawn of reached) {
    for (const { rope, end } of ropes.seam.tiedTo(pawn)) {
      const info = ropes.get(rope), other: RopeEnd = end === "from" ? "to" : "from";
      if (info?.mode !== "plain" || info.heldAt) continue;

      const inner = info[end], outer = info[other];
      if (inner.kind !== "pawn" || outer.kind !== "pawn" || reached.has(outer.pawn)) continue;
      reached.add(outer.pawn);
      links.set(outer.pawn, { rope, socket: outer.socket, inner });
    }
  }
  return links;
}

/** A level `lead` from `feet`, made to follow the level's ground and to stop short of its walls. */
function overGround({ physics }: HaulContext, feet: Vec3, lead: Vec3): Vec3 {
  const metres = vec.length(lead), filter = { bodies: false };
  if (metres < NEGLIGIBLE) return vec.ZERO;

  // No ground that can be walked on is steeper than 1 in 1.
  const groundAt = (place: Vec3) =>
    physics.raycast(raised(place, KNEE + metres / 2), raised(place, -KNEE - metres), filter)?.point
      .y;
  const here = groundAt(feet), there = groundAt(vec.add(feet, lead));
  const shift = { ...lead, y: here === undefined || there === undefined ? 0 : there - here };

  const knee = raised(feet, KNEE), reach = 1 + CLEARANCE / metres;
  const wall = physics.raycast(knee, vec.addScaled(knee, shift, reach), filter);
  return wall ? vec.scale(shift, Math.max(0, wall.fraction * reach - CLEARANCE / metres)) : shift;
}
