// On the host: how far each pawn may go on one rope. A remote player acts on this some 0.3 s later,
// by when its partner has moved too. If each were given all the slack, both would use it, and then
// both be hauled back. So the slack is shared out, and only the end that gives way is ever drawn in.

import { clamp, vec, type Vec3 } from "../../../common/mod.ts";
import type { BodyLinks } from "./body_links.ts";
import type { HaulContext } from "../context.ts";
import { FASTEST_DRAW, type Leash } from "../pawn/leash.ts";
import { farOf, isPawnEnd, type PawnEnd, type SpanEnd } from "./span.ts";
import { isMovable } from "../pawn/posture.ts";
import type { ForceBalance } from "./force_balance.ts";

/** How much more than the slack is given out, as a share of the length and at most in m. */
const LEEWAY = 0.05, MOST_LEEWAY = 0.25;

/** In m/s: what an end that is still, and one that only wishes to retreat, count as moving at. */
const STIRRING = 0.3, SETTING_OFF = 4;

/** A stretched rope draws its weaker end in by this many times the stretch each second, and this. */
const RECOVERY_RATE = 6, LEAST_RECOVERY = 0.2;

/** The excess of pull over hold, as a share of the hold, that drags at the full `haulSpeed`. */
const OVERWHELMING = 0.1;

/** In m: stretch that is left alone, and slip that a body's brake takes up by itself. */
const SETTLED = 0.01, LEAST_SLIP = 0.2;

export type Allotment = Pick<Leash, "pivot" | "velocity" | "radius" | "draw">;

/** One tick's allotments. */
export class Allotter {
  readonly #context: HaulContext;
  readonly #tug: ForceBalance;
  readonly #links: BodyLinks;

  constructor(context: HaulContext, tug: ForceBalance, links: BodyLinks) {
    this.#context = context;
    this.#tug = tug;
    this.#links = links;
  }

  allot(near: PawnEnd): Allotment {
    const { span, reach, pivot } = near, far = farOf(near), tug = this.#tug;
    if (!span.isBent && tug.isInFlight(near) && tug.isInFlight(far)) return this.#inFlight(near);

    const { extra, draw } = this.#isFixed(far)
      ? { extra: span.slack, draw: FASTEST_DRAW }
      : isPawnEnd(far)
      ? this.#againstPawn(near, far)
      : this.#againstBody(near);
    return { pivot, velocity: vec.ZERO, radius: clamp(reach + extra, 0, 1000), draw };
  }

  /** How fast an end gives way to the other, in m/s. */
  yieldAt(end: SpanEnd): number {
    if (!this.#tug.isEngaged(end.span)) return 0;
    const { hold } = this.#tug.effortAt(end), { pull } = this.#tug.effortAt(farOf(end));
    const excess = (pull - hold) / (OVERWHELMING * hold + 1);
    return this.#context.settings.haulSpeed * clamp(excess, 0, 1);
  }

  #againstPawn(near: PawnEnd, far: PawnEnd): { extra: number; draw: number } {
    const tug = this.#tug, { slack } = near.span, lag = tug.lagAt(near), leeway = leewayOf(near);

    // The end that gives way goes first, and the one that pulls follows it.
    const [own, other] = [this.yieldAt(near), this.yieldAt(far)];
    if (own > other) {
      const following = tug.haulAt(far) > 0 ? 0 : Math.max(0, own * tug.lagAt(far) - leeway);
      return { extra: slack - own * lag - following, draw: own + recovery(-slack - leeway) };
    }
    if (other > 0) return { extra: slack + Math.min(other * lag, leeway), draw: 0 };
    if (slack > 0) {
      return { extra: Math.min(slack, this.#shareOf(near, far) + leeway / 2), draw: 0 };
    }

    const strongerBy = tug.effortAt(near).hold - tug.effortAt(far).hold;
    if (strongerBy > 1) return { extra: slack, draw: 0 };
    const stretch = strongerBy < -1 ? -slack - SETTLED : (-slack - leeway) / 2;
    return { extra: Math.min(0, -stretch), draw: recovery(stretch) };
  }

  /** Each end gets what it will have used by the time that it hears, and the rest goes by speed. */
  #shareOf(near: PawnEnd, far: PawnEnd): number {
    // A partner that only wishes to go is allowed for, since it may have set off unseen.
    const { slack } = near.span, own = this.#retreatSpeed(near);
    const other = Math.max(this.#retreatSpeed(far), SETTING_OFF * this.#tug.retreatAt(far));
    const used = own * this.#tug.lagAt(near), allUsed = used + other * this.#tug.lagAt(far);
    if (allUsed > slack) return slack * used / allUsed;
    return used + (slack - allUsed) * (own + STIRRING) / (own + other + 2 * STIRRING);
  }

  #againstBody(near: PawnEnd): { extra: number; draw: number } {
    const far = farOf(near), { slack } = near.span, leeway = leewayOf(near);
    const draw = recovery(Math.max(this.#links.slip(near) - LEAST_SLIP, -slack - 2 * leeway));
    if (draw > 0) return { extra: slack, draw };

    const coming = vec.dot(this.#velocityOf(far), far.inward) * this.#tug.lagAt(near);
    return { extra: slack + clamp(coming, 0, leeway), draw };
  }

  /** Held to where its partner was, each of two that fall together would hang from thin air. */
  #inFlight(near: PawnEnd): Allotment {
    const { gravity } = this.#context.physics, lag = this.#tug.lagAt(near);
    const before = this.#velocityOf(farOf(near)), velocity = vec.addScaled(before, gravity, lag);
    const pivot = vec.addScaled(near.pivot, vec.add(before, velocity), lag / 2);
    return { pivot, velocity, radius: near.span.length, draw: recovery(-near.span.slack) };
  }

  #isFixed({ anchor }: SpanEnd): boolean {
    const { bodies, pawns } = this.#context;
    if (anchor.kind === "pawn") return !isMovable(pawns.seam.read(anchor.pawn)!);
    return anchor.kind !== "body" || bodies.get(anchor.body)!.kinematic;
  }

  #retreatSpeed(end: PawnEnd): number {
    return Math.max(0, -vec.dot(this.#velocityOf(end), end.inward));
  }

  #velocityOf({ anchor }: SpanEnd): Vec3 {
    const { bodies, pawns } = this.#context;
    if (anchor.kind === "pawn") return pawns.seam.read(anchor.pawn)!.motion.velocity;
    return anchor.kind === "body" ? bodies.motion(anchor.body)!.linear : vec.ZERO;
  }
}

function leewayOf({ span }: SpanEnd): number {
  return Math.min(LEEWAY * span.length, MOST_LEEWAY);
}

function recovery(stretch: number): number {
  return stretch > 0 ? Math.min(LEAST_RECOVERY + RECOVERY_RATE * stretch, FASTEST_DRAW / 2) : 0;
}
