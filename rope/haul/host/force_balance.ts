// On the host: who pulls whom. Ends see each other too late for impulses to pass between them, so
// forces are weighed as if at rest: an end gives way when the other pulls harder than it can hold.

import { type PawnId, vec } from "../../../common/mod.ts";
import { TICK_SECONDS } from "../../../net/mod.ts";
import type { HaulContext } from "../context.ts";
import type { Hands } from "../hands/hands.ts";
import { TELLING_PERIOD } from "../pawn/leash.ts";
import type { Roped } from "../pawn/roped.ts";
import {
  farOf,
  isPawnEnd,
  type PawnEnd,
  type Span,
  type SpanEnd,
  travelOf,
  windingOf,
} from "./span.ts";
import { isMovable, level } from "../pawn/posture.ts";

/** In m: a rope with less slack than this is taut. */
export const TAUT = 0.1;

/** In m/s: an end that is slower than this counts as still. */
export const STIRRING = 0.3;

/** What one end does to its rope, in N. */
export interface Effort {
  /** How hard it pulls. */
  readonly pull: number;
  /** The pull at which it gives way. */
  readonly hold: number;
}

/** More than any pull. Unlike infinity, it can be subtracted from itself. */
const IMMOVABLE: Effort = { pull: 0, hold: 1e12 };

/** The forces on one tick's spans. */
export class ForceBalance {
  readonly #context: HaulContext;
  readonly #roped: Roped;
  readonly #hands: Hands;
  readonly #gravity: number;

  constructor(
    context: HaulContext,
    parts: { roped: Roped; hands: Hands },
    readonly endsByPawn: ReadonlyMap<PawnId, readonly PawnEnd[]>,
  ) {
    this.#context = context;
    this.#roped = parts.roped;
    this.#hands = parts.hands;
    this.#gravity = Math.max(0, -context.physics.gravity.y);
  }

  /** An end's effort, with that of everything that is roped on behind it. */
  effortAt(end: SpanEnd, seen: Set<PawnId> = pawnsAt(farOf(end))): Effort {
    if (!isPawnEnd(end)) return this.#thingEffort(end);
    seen.add(end.anchor.pawn);

    let { pull, hold } = this.#teamEffort(end);
    for (const other of this.#othersEngaged(end, seen)) {
      // A rope that leaves the other way backs this end up. One beside it shares its strength.
      const behind = this.effortAt(farOf(other), seen), along = -vec.dot(end.inward, other.inward);
      pull += along * (along > 0 ? behind.pull : behind.hold);
      hold += along * (along > 0 ? behind.hold : behind.pull);
    }
    return { pull: Math.max(0, pull), hold: Math.max(0, hold) };
  }

  /** Whether a span can carry a pull. One that is drawing a late player in looks slack meanwhile. */
  isEngaged(span: Span, margin = 0): boolean {
    const lags = [span.from, span.to].map((end) => this.lagAt(end));
    return span.slack < TAUT + margin + this.#context.settings.haulSpeed * Math.max(...lags);
  }

  lagAt(end: SpanEnd): number {
    return isPawnEnd(end) ? this.#roped.postureOf(end.anchor.pawn).lag : 0;
  }

  /** Whether an end is in the air, with no other rope to something that is not. */
  isInFlight(end: SpanEnd, seen: Set<PawnId> = pawnsAt(farOf(end))): boolean {
    const { anchor } = end, { bodies, pawns } = this.#context;
    if (anchor.kind === "body") return !bodies.isResting(anchor.body) && this.#isDropping(end);
    if (!isPawnEnd(end)) return false;

    const { pawn } = end.anchor;
    seen.add(pawn);
    if (this.#roped.postureOf(pawn).isFooted || !isMovable(pawns.seam.read(pawn)!)) return false;
    return [...this.#othersEngaged(end, seen)].every((other) =>
      !other.span.isBent && this.isInFlight(farOf(other), seen)
    );
  }

  /** Whether no pull on this span moves an end: it is as good as a post, or is towed. */
  isUnyielding(end: SpanEnd): boolean {
    return this.#isPost(end) || this.#isTowed(end, pawnsAt(farOf(end)));
  }

  /** The end that a pawn's hands work: the one in hand, or else the one that most needs it. */
  workedBy(pawn: PawnId): PawnEnd | undefined {
    const ends = this.endsByPawn.get(pawn) ?? [], held = this.#hands.hold.current(pawn);
    if (held) return ends.find(({ span, end }) => span.rope === held.rope && end === held.end);

    // From the air it climbs to what is highest. From the ground it hauls what is lowest.
    const sign = this.#roped.postureOf(pawn).isFooted ? -1 : 1;
    const need = (end: PawnEnd) =>
      sign * (farOf(end).point.y - end.point.y) - Math.max(0, end.span.slack - TAUT);
    return ends.reduce<PawnEnd | undefined>(
      (best, end) => !best || need(end) > need(best) + TAUT ? end : best,
      undefined,
    );
  }

  /** How hard an end is being pulled in hand over hand, from -1, for paid out, to 1. */
  haulAt(end: PawnEnd): number {
    const { pawn } = end.anchor, own = this.#roped.postureOf(pawn);
    if (!own.isFooted || this.workedBy(pawn) !== end) return 0;

    const pulls = this.#helpersAt(end).map((helper) => this.#roped.postureOf(helper).pull);
    return own.pull < 0 ? own.pull : Math.max(own.pull, ...pulls);
  }

  /** How much of its pace a pawn spends on walking away from its pivot, from 0 to 1. */
  retreatAt({ anchor, inward }: PawnEnd): number {
    const { wish } = this.#roped.postureOf(anchor.pawn);
    return Math.max(0, -vec.dot(wish, vec.normalize(level(inward))));
  }

  #isPost(end: SpanEnd): boolean {
    if (!isPawnEnd(end)) return !end.span.load;
    return !isMovable(this.#context.pawns.seam.read(end.anchor.pawn)!);
  }

  /** Whether a rope that leads away from this one tows an end's pawn. */
  #isTowed(end: SpanEnd, seen: Set<PawnId>): boolean {
    if (!isPawnEnd(end)) return false;
    seen.add(end.anchor.pawn);
    return [...this.#others(end, seen)].some((other) =>
      vec.dot(end.inward, other.inward) < 0 && this.#tows(farOf(other), seen)
    );
  }

  /** A post that moves or winds in tows what is on its taut rope. So does a load that runs away. */
  #tows(end: SpanEnd, seen: Set<PawnId>): boolean {
    const { span } = end, travel = travelOf(this.#context, end);
    if (span.load) return span.slack < -TAUT && vec.dot(travel, end.inward) < -STIRRING;

    // A span's ends are measured a few ticks apart, which at speed looks like slack.
    const speed = vec.length(travel) + windingOf(this.#context, span);
    if (!this.isEngaged(span, speed * TELLING_PERIOD * TICK_SECONDS)) return false;
    return this.#isPost(end) ? speed > STIRRING : this.#isTowed(end, seen);
  }

  /** A pawn's other ends, but for those that lead to a pawn that has been seen. */
  *#others(end: PawnEnd, seen: ReadonlySet<PawnId>): Generator<PawnEnd> {
    for (const other of this.endsByPawn.get(end.anchor.pawn)!) {
      const { anchor } = farOf(other), isSeen = anchor.kind === "pawn" && seen.has(anchor.pawn);
      if (other !== end && !isSeen) yield other;
    }
  }

  *#othersEngaged(end: PawnEnd, seen: ReadonlySet<PawnId>): Generator<PawnEnd> {
    for (const other of this.#others(end, seen)) if (this.isEngaged(other.span)) yield other;
  }

  #helpersAt({ span, end }: PawnEnd): PawnId[] {
    return this.#hands.helpersOn(span.rope, end)
      .filter((helper) => this.#roped.postureOf(helper).isFooted);
  }

  /** The pawn at an end, and those who have hold of the rope with it. */
  #teamEffort(end: PawnEnd): Effort {
    const { pawn } = end.anchor, { pull: asked } = this.#roped.postureOf(pawn);
    const will = Math.max(this.retreatAt(end), this.workedBy(pawn) === end ? asked : 0);

    let { pull, hold } = this.#pawnEffort(pawn, end, will);
    for (const helper of this.#helpersAt(end)) {
      const effort = this.#pawnEffort(helper, end, Math.max(0, this.#roped.postureOf(helper).pull));
      pull += effort.pull;
      hold += effort.hold;
    }
    return { pull, hold };
  }

  #pawnEffort(pawn: PawnId, { inward }: SpanEnd, will: number): Effort {
    const { pawns, settings: { strength, footing, bracing } } = this.#context;
    const reading = pawns.seam.read(pawn)!, { isFooted, isBraced } = this.#roped.postureOf(pawn);
    if (!isMovable(reading)) return IMMOVABLE;

    const weight = reading.info.mass * this.#gravity, upward = Math.max(0, inward.y);
    if (!isFooted) return { pull: weight * upward, hold: weight * upward };

    // It slides when its footing fails, or is lifted when the rope bears all of its weight.
    const grip = weight * footing * (isBraced ? bracing : 1);
    const hold = upward * grip > weight ? weight / upward : grip;
    return { pull: Math.min(strength * will, hold), hold };
  }

  #thingEffort({ span: { load, tension } }: SpanEnd): Effort {
    if (!load) return IMMOVABLE;
    const friction = this.#context.bodies.get(load.id)?.friction ?? 0;
    return { pull: tension, hold: Math.max(tension, load.mass * this.#gravity * friction) };
  }

  #isDropping({ anchor }: SpanEnd): boolean {
    return anchor.kind === "body" && (this.#context.bodies.motion(anchor.body)?.linear.y ?? 0) < -1;
  }
}

function pawnsAt({ anchor }: SpanEnd): Set<PawnId> {
  return new Set(anchor.kind === "pawn" ? [anchor.pawn] : []);
}
