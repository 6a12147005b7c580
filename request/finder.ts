import { rule, vec } from "../common/mod.ts";
import type { Ticket } from "../net/mod.ts";
import type { Candidate, Ray, Target } from "./api.ts";

/** Radians of aim that one metre of distance is worth, so that of two things in line the nearer wins. */
const DISTANCE_WEIGHT = 0.02;

/** Metres off the ray within which a thing is nearly as good as on it. A rope is too thin to hit. */
const NEAR_MISS = 0.1;
const NEAR_MISS_WEIGHT = 0.1;

/** One verb's candidate, with the means to check and to make its request. */
export interface Offer extends Omit<Candidate<unknown>, "args"> {
  readonly verb: string;
  readonly destructive: boolean;
  isAllowed(): boolean;
  send(): Ticket;
}

/** The allowed offer nearest to the line of view, joined with the others on the same thing. */
export function bestTarget(ray: Ray, aimCone: number, offers: readonly Offer[]): Target | null {
  const ranked = offers
    .filter(({ fallback }) => !fallback)
    .map((offer) => {
      const toward = vec.subtract(offer.point, ray.origin);
      const angle = Math.atan2(
        vec.length(vec.cross(toward, ray.direction)),
        vec.dot(toward, ray.direction),
      );
      const distance = vec.length(toward);
      const forgiven = Math.min(angle, Math.atan2(NEAR_MISS, distance)) * (1 - NEAR_MISS_WEIGHT);
      return { offer, angle, cost: angle - forgiven + distance * DISTANCE_WEIGHT };
    })
    .filter(({ angle }) => angle <= aimCone)
    .sort((a, b) => a.cost - b.cost);

  const best = ranked.find(({ offer }) => offer.isAllowed())?.offer ??
    offers.find((offer) => offer.fallback && offer.isAllowed());
  if (!best) return null;

  const { kind, id, point } = best;
  // A fallback was not aimed at, so the thing's other verbs are not meant.
  const onIt = best.fallback
    ? [best]
    : offers.filter((offer) => offer.kind === kind && offer.id === id);
  const allowed = onIt.filter((offer) => offer === best || offer.isAllowed())
    .sort((a, b) => Number(a.destructive) - Number(b.destructive));
  return {
    kind,
    id,
    point: vec.copy(point),
    verbs: allowed.map(({ verb }) => verb),
    act(verb = allowed[0].verb) {
      rule.choice(onIt.map((offer) => offer.verb))(verb, "target.act(verb)");
      return onIt.find((offer) => offer.verb === verb)!.send();
    },
  };
}
