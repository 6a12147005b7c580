// On the host: ropes between two pawns. While both move by themselves, each is held to where the
// other is, so all of the slack is theirs at any speed. What one does to the other cannot be foreseen
// from afar, so a rope that is hung from or hauled on gets leashes instead, which are never corrected.

import type { PawnReading } from "../../../bridge/mod.ts";
import { clamp, type PawnId, rule, vec, type Vec3 } from "../../../common/mod.ts";
import type { HaulContext } from "../context.ts";
import { FASTEST_DRAW } from "../pawn/leash.ts";
import { FASTEST_PARTNER, LONGEST_ROPE, type Partner } from "../pawn/partner.ts";
import { isMovable, raised } from "../pawn/posture.ts";
import type { Roped } from "../pawn/roped.ts";
import type { ForceBalance } from "./force_balance.ts";
import { leewayOf, recovery, type SlackSharing } from "./slack_sharing.ts";
import { farOf, isPawnEnd, leadOf, type PawnEnd, type Span, travelOf } from "./span.ts";

/** Sines of a rope's slope. One in the air hangs from the first; the second is a hoist's, over a beam. */
const RISING = 0.1, STEEP = 0.5;

/** In times the `haulSpeed`: a pawn that goes faster than this is running, and not holding. */
const RUNNING = 2;

/** In m: how far down the ground is looked for, under a partner in the air. */
const LONGEST_DROP = 30;

/** What a pawn is told of a taut rope. It may go `beyond` the rope's end by so many metres. */
type Pull = Pick<Partner, "share" | "draw" | "velocity"> & { readonly beyond: number };

/** One tick's partners. */
export class Chains {
  readonly #context: HaulContext;
  readonly #roped: Roped;
  readonly #balance: ForceBalance;
  readonly #sharing: SlackSharing;

  constructor(context: HaulContext, roped: Roped, balance: ForceBalance, sharing: SlackSharing) {
    this.#context = context;
    this.#roped = roped;
    this.#balance = balance;
    this.#sharing = sharing;
  }

  /** Whether a span joins two pawns, neither of which hangs from it or works it. */
  isFree(span: Span): boolean {
    const ends = this.#pairOf(span);
    if (!ends) return false;
    if (ends.some((end) => this.#balance.isUnyielding(end))) {
      return ends.every((end) => this.#roped.postureOf(end.anchor.pawn).pull === 0);
    }
    return !ends.some((end) => this.#balance.haulAt(end) !== 0 || this.#hangs(end));
  }

  /** Writes a pawn's partners. A span with leashes has one too, until the player hears of those. */
  tell(pawn: PawnId, ends: readonly PawnEnd[]): void {
    const { pawns } = this.#context, { partners } = this.#roped;
    const all = ends.filter(({ span }) => this.#pairOf(span)).map((end) => this.#partnerAt(end));
    if (all.length === 0 && !pawns.seam.read(pawn)?.get(partners).length) return;
    pawns.seam.edit(pawn, (step) => step.set(partners, all));
  }

  #pairOf({ from, to, load }: Span): readonly [PawnEnd, PawnEnd] | undefined {
    if (load || !isPawnEnd(from) || !isPawnEnd(to)) return undefined;
    // A pawn without a bridge is moved by host code, as a moving point is.
    return [from, to].every((end) => this.#read(end).info.bridge !== null) ? [from, to] : undefined;
  }

  #hangs(end: PawnEnd, seen = new Set<PawnId>()): boolean {
    const { span, inward, anchor: { pawn } } = end, far = farOf(end);
    // At a ledge the rope leads level, until the pawn is over it.
    const { isHanging, scramble } = this.#read(end).get(this.#roped.restraint);
    if (scramble || (isHanging && span.isBent)) return true;

    if (this.#isFooted(end)) return span.isBent && inward.y > STEEP;
    if ((inward.y < RISING && !isHanging) || seen.has(pawn)) return false;
    if (span.isBent || !isPawnEnd(far)) return true;
    if (!this.#balance.isEngaged(span)) return false;

    const above = this.#read(far);
    if (this.#isFooted(far) || !isMovable(above)) {
      return vec.length(above.motion.velocity) < RUNNING * this.#context.settings.haulSpeed;
    }
    seen.add(pawn);
    return this.#balance.endsByPawn.get(far.anchor.pawn)!.some((next) => this.#hangs(next, seen));
  }

  #partnerAt(near: PawnEnd): Partner {
    const { span, anchor: { socket } } = near, far = farOf(near) as PawnEnd;
    const own = this.#read(near), other = this.#read(far), lead = leadOf(this.#context, own);
    const seen = (point: Vec3) => vec.within(vec.subtract(point, lead), rule.WORLD_LIMIT);

    // The bend that a fall makes would reach the faller's screen too late to be foreseen.
    const isBent = span.isBent && (this.#isFooted(near) || near.inward.y < RISING);
    const pivot = vec.add(near.pivot, near.clearance);
    const length = isBent ? vec.distance(near.point, pivot) + far.reach + span.slack : span.length;

    const { share, draw, beyond, velocity } = this.#pullAt(near, far);
    return {
      rope: span.rope,
      socket,
      at: seen(far.point),
      velocity: vec.limit(velocity, FASTEST_PARTNER),
      drop: this.#dropOf(other),
      bend: isBent ? { near: seen(pivot), far: seen(far.pivot) } : null,
      length: clamp(length + beyond, 0, LONGEST_ROPE),
      stretch: clamp(-span.slack, 0, LONGEST_ROPE),
      share,
      draw: Math.min(draw, FASTEST_PARTNER),
    };
  }

  /** Who moves whom once the rope is taut. */
  #pullAt(near: PawnEnd, far: PawnEnd): Pull {
    const balance = this.#balance, sharing = this.#sharing, { span } = near;
    const held = { share: 0, draw: 0, beyond: 0, velocity: this.#drawnIn(far, 0) };
    if (!this.isFree(span)) return held;
    if (balance.isUnyielding(near) !== balance.isUnyielding(far)) return this.#towAt(near, far);
    if (balance.isInFlight(near) && balance.isInFlight(far)) {
      const draw = keepingUpWith(this.#read(far).motion.velocity);
      return { ...held, share: this.#shareOfMass(near, far), draw };
    }

    const [mine, theirs] = [sharing.yieldAt(near), sharing.yieldAt(far)];
    const recovering = span.slack < 0 ? recovery(sharing.stretchFor(near) ?? 0) : 0;
    if (theirs <= mine) return { ...held, draw: Math.max(mine > theirs ? mine : 0, recovering) };

    // The one that pulls goes a little beyond the rope's end, and that draws the other in.
    const velocity = this.#drawnIn(far, theirs);
    return { share: 0, draw: recovering, beyond: leewayOf(near) / 2, velocity };
  }

  /** One end goes where it is taken, and the other follows at any speed. */
  #towAt(near: PawnEnd, far: PawnEnd): Pull {
    const other = this.#read(far), follows = this.#balance.isUnyielding(far);
    // A pawn that is dragged along the ground gains no velocity by it, so its travel is measured.
    const isDragged = isMovable(other) && this.#isFooted(far);
    const velocity = isDragged ? travelOf(this.#context, far) : this.#velocityOf(other);
    const draw = follows ? keepingUpWith(velocity) : 0;

    // Two that dangle share their momentum, or the lower would be whipped ever higher.
    const dangles = (end: PawnEnd) => isMovable(this.#read(end)) && !this.#isFooted(end);
    return dangles(near) && dangles(far)
      ? { share: this.#shareOfMass(near, far), draw, beyond: 0, velocity }
      : { share: 0, draw, beyond: follows ? 0 : LONGEST_ROPE, velocity };
  }

  #shareOfMass(near: PawnEnd, far: PawnEnd): number {
    const { mass } = this.#read(near).info;
    return mass / (mass + this.#read(far).info.mass);
  }

  /** An end's velocity, if a stretched rope draws it in at `speed`. That is no part of its own. */
  #drawnIn(end: PawnEnd, speed: number): Vec3 {
    const velocity = this.#velocityOf(this.#read(end));
    const drawn = end.span.slack < 0 ? Math.max(0, speed - vec.dot(velocity, end.inward)) : 0;
    return vec.addScaled(velocity, end.inward, drawn);
  }

  #velocityOf({ pawn, motion: { velocity, footing } }: PawnReading): Vec3 {
    const { bodies, pawns } = this.#context, ground = footing && bodies.motion(footing.body);
    if (!ground) return velocity;

    const centre = bodies.seam.present(footing.body)!.position;
    const arm = vec.subtract(pawns.seam.present(pawn)!, centre);
    return vec.add(velocity, vec.add(ground.linear, vec.cross(ground.angular, arm)));
  }

  #dropOf(reading: PawnReading): number | null {
    const { physics, pawns } = this.#context, { pawn } = reading;
    const isBorne = this.#roped.postureOf(pawn).isFooted || !isMovable(reading) ||
      reading.get(this.#roped.restraint).isHanging;
    if (isBorne) return null;

    const feet = pawns.seam.present(pawn)!;
    return LONGEST_DROP * (physics.raycast(feet, raised(feet, -LONGEST_DROP))?.fraction ?? 1);
  }

  #isFooted({ anchor }: PawnEnd): boolean {
    return this.#roped.postureOf(anchor.pawn).isFooted;
  }

  #read({ anchor }: PawnEnd): PawnReading {
    return this.#context.pawns.seam.read(anchor.pawn)!;
  }
}

/** The `draw` of a pawn that must follow something of this velocity. */
function keepingUpWith(velocity: Vec3): number {
  return FASTEST_DRAW + Math.ceil(vec.length(velocity));
}
