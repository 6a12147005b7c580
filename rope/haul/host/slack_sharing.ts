// On the host: the leash of a pawn that hangs, hauls, or is tied to a thing. A remote player acts on
// it some 0.3 s later, by when the far end has moved too. If each were given all the slack, both would
// use it, and be hauled back. So the slack is shared out, and only the end that gives way is drawn in.

import { clamp, vec, type Vec3 } from "../../../common/mod.ts";
import { TICK_SECONDS } from "../../../net/mod.ts";
import type { Grasps } from "./grasps.ts";
import type { HaulContext } from "../context.ts";
import { FASTEST_DRAW, type Leash, TELLING_PERIOD } from "../pawn/leash.ts";
import { level } from "../pawn/posture.ts";
import { farOf, isPawnEnd, type PawnEnd, type SpanEnd, travelOf } from "./span.ts";
import { type ForceBalance, STIRRING } from "./force_balance.ts";

/** How much more than the slack is given out, as a share of the length and at most in m. */
const LEEWAY = 0.05, MOST_LEEWAY = 0.25;

/** In m/s: what an end that only wishes to retreat counts as moving at. */
const SETTING_OFF = 4;

/** A stretched rope draws its weaker end in by this many times the stretch each second, and this. */
const RECOVERY_RATE = 6, LEAST_RECOVERY = 0.2;

/** The excess of pull over hold, as a share of the hold, that drags at the full `haulSpeed`. */
const OVERWHELMING = 0.1;

/** In m: stretch that is left alone, and slip that the hands take up by themselves. */
const SETTLED = 0.01, LEAST_SLIP = 0.2;

export type Allotment = Pick<Leash, "pivot" | "velocity" | "radius" | "draw">;

/** One tick's allotments. */
export class SlackSharing {
  readonly #context: HaulContext;
  readonly #balance: ForceBalance;
  readonly #grasps: Grasps;

  constructor(context: HaulContext, balance: ForceBalance, grasps: Grasps) {
    this.#context = context;
    this.#balance = balance;
    this.#grasps = grasps;
  }

  allot(near: PawnEnd): Allotment {
    const { span, reach, pivot } = near, far = farOf(near);
    if (!span.load && this.#balance.isUnyielding(far)) return this.#againstFixed(near);

    const { extra, draw } = isPawnEnd(far) && !span.load
      ? this.#againstPawn(near, far)
      : this.#againstBody(near);
    return { pivot, velocity: vec.ZERO, radius: clamp(reach + extra, 0, 1000), draw };
  }

  /** How fast an end gives way to the other, in m/s. */
  yieldAt(end: SpanEnd): number {
    if (!this.#balance.isEngaged(end.span)) return 0;
    const { hold } = this.#balance.effortAt(end), { pull } = this.#balance.effortAt(farOf(end));
    const excess = (pull - hold) / (OVERWHELMING * hold + 1);
    return this.#context.settings.haulSpeed * clamp(excess, 0, 1);
  }

  /** The metres of stretch between two pawns that this one is to take up: `null` for the stronger. */
  stretchFor(near: PawnEnd): number | null {
    const strongerBy = this.#balance.effortAt(near).hold - this.#balance.effortAt(farOf(near)).hold;
    if (strongerBy > 1) return null;
    return strongerBy < -1 ? -near.span.slack - SETTLED : (-near.span.slack - leewayOf(near)) / 2;
  }

  /** What no pull moves may still move by itself, and tows the pawn at any speed. */
  #againstFixed(near: PawnEnd): Allotment {
    const { span: { slack, isBent }, reach, pivot } = near;
    const velocity = travelOf(this.#context, farOf(near));
    // Its player sees the pivot later than it is measured here, and later still between tellings.
    const late = this.#balance.lagAt(near) > TICK_SECONDS ? TELLING_PERIOD : 2;
    return {
      pivot: isBent ? pivot : vec.addScaled(pivot, velocity, late * TICK_SECONDS),
      velocity: isBent ? vec.ZERO : velocity,
      radius: clamp(reach + slack, 0, 1000),
      draw: FASTEST_DRAW + (isBent ? Math.round(vec.length(velocity)) : 0),
    };
  }

  #againstPawn(near: PawnEnd, far: PawnEnd): { extra: number; draw: number } {
    const balance = this.#balance,
      { slack } = near.span,
      lag = balance.lagAt(near),
      leeway = leewayOf(near);

    // The end that gives way goes first, and the one that pulls follows it.
    const [own, other] = [this.yieldAt(near), this.yieldAt(far)];
    if (own > other) {
      const following = balance.haulAt(far) > 0
        ? 0
        : Math.max(0, own * balance.lagAt(far) - leeway);
      return { extra: slack - own * lag - following, draw: own + recovery(-slack - leeway) };
    }
    if (other > 0) return { extra: slack + Math.min(other * lag, leeway), draw: 0 };
    if (slack > 0) {
      return { extra: Math.min(slack, this.#shareOf(near, far) + leeway / 2), draw: 0 };
    }

    const stretch = this.stretchFor(near);
    return {
      extra: stretch === null ? slack : Math.min(0, -stretch),
      draw: recovery(stretch ?? 0),
    };
  }

  /** Each end gets what it will have used by the time that it hears, and the rest goes by speed. */
  #shareOf(near: PawnEnd, far: PawnEnd): number {
    // A partner that only wishes to go is allowed for, since it may have set off unseen.
    const { slack } = near.span, own = this.#retreatSpeed(near);
    const other = Math.max(this.#retreatSpeed(far), SETTING_OFF * this.#balance.retreatAt(far));
    const used = own * this.#balance.lagAt(near), allUsed = used + other * this.#balance.lagAt(far);
    if (allUsed > slack) return slack * used / allUsed;
    return used + (slack - allUsed) * (own + STIRRING) / (own + other + 2 * STIRRING);
  }

  #againstBody(near: PawnEnd): { extra: number; draw: number } {
    const far = farOf(near), { slack } = near.span, leeway = leewayOf(near);
    const draw = recovery(Math.max(this.#grasps.slip(near) - LEAST_SLIP, -slack - 2 * leeway));
    const velocity = this.#velocityOf(far), coming = vec.dot(velocity, far.inward);
    // Only along the ground does it keep up, or a body that it flung upward would carry it off.
    const leaving = Math.max(0, -vec.dot(level(velocity), far.inward));
    if (draw > 0) return { extra: slack, draw: draw + leaving };
    return { extra: slack + clamp(coming * this.#balance.lagAt(near), 0, leeway), draw };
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

export function leewayOf({ span }: SpanEnd): number {
  return Math.min(LEEWAY * span.length, MOST_LEEWAY);
}

/** How fast an end is drawn in to take up a stretch, in m/s. */
export function recovery(stretch: number): number {
  return stretch > 0 ? Math.min(LEAST_RECOVERY + RECOVERY_RATE * stretch, FASTEST_DRAW / 2) : 0;
}
