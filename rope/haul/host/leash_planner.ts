// On the host: each tick's work for the ropes that hold pawns. It measures them, lets hands take
// rope in, pulls on bodies, and tells each pawn its leashes and its partners.

import { clamp, type PawnId, type RopeId, vec } from "../../../common/mod.ts";
import { TICK_SECONDS } from "../../../net/mod.ts";
import { Chains } from "./chains.ts";
import { jerk } from "./jerk.ts";
import { SlackSharing } from "./slack_sharing.ts";
import type { Strain } from "../api.ts";
import { type Effort, Grasps } from "./grasps.ts";
import type { HaulContext } from "../context.ts";
import { type Ends, RUN_OUT_SPEED } from "../hands/ends.ts";
import type { Hands } from "../hands/hands.ts";
import { draggingSpeed } from "../hands/pace.ts";
import {
  areAlike,
  type Leash,
  leashesField,
  MOST_DRAW,
  MOST_LEASHES,
  TELLING_PERIOD,
} from "../pawn/leash.ts";
import type { Roped } from "../pawn/roped.ts";
import { farOf, isPawnEnd, measureSpans, type PawnEnd, type Span, windingOf } from "./span.ts";
import { ForceBalance, TAUT } from "./force_balance.ts";

/** In m: a limit that is this far off is not worth the bytes to move. */
const OUT_OF_MIND = 6;

/** In m: a body this near to its pivot has arrived, and is pulled no further. */
const ARRIVED = 0.4;
/** In m: the most slack that is paid out ahead of a load. */
const LOWERING_SLACK = 0.01;
/** In N: a rope under less bears no load. */
const UNLOADED = 20;
/** In m: the most that one tick's change in a pawn's count of metres climbed is believed. */
const LONGEST_CLIMB = 0.5;

export class LeashPlanner {
  readonly #context: HaulContext;
  readonly #parts: { roped: Roped; hands: Hands; ends: Ends; grasps: Grasps };
  readonly #field = leashesField();

  /** The ropes that may hold a pawn: those that `ropes` last asked about. */
  #candidates = new Set<RopeId>();
  readonly #tensions = new Map<RopeId, number>();
  /** How much of each pawn's climbing its rope has been shortened by. */
  readonly #climbed = new Map<PawnId, number>();

  constructor(context: HaulContext, parts: { roped: Roped; hands: Hands; ends: Ends }) {
    const { net, ropes, pawns } = this.#context = context;
    this.#parts = { ...parts, grasps: new Grasps(context) };

    ropes.seam.bear((rope) => {
      this.#candidates.add(rope);
      return this.#tensions.get(rope);
    });
    net.hook("resync", () => {
      this.#candidates = new Set(net.isHost ? ropes.ids() : []);
      this.#climbed.clear();
    });
    pawns.seam.hook("control-changed", (pawn) => void this.#climbed.delete(pawn));
  }

  tick(): void {
    const { roped, grasps } = this.#parts;
    const endsByPawn = measureSpans(this.#context, this.#candidates);
    const balance = new ForceBalance(this.#context, this.#parts, endsByPawn);
    const sharing = new SlackSharing(this.#context, balance, grasps);
    const chains = new Chains(this.#context, roped, balance, sharing);
    this.#candidates.clear();
    this.#tensions.clear();

    for (const pawn of this.#climbed.keys()) if (!endsByPawn.has(pawn)) this.#climbed.delete(pawn);
    for (const pawn of roped.rows.ids()) {
      if (endsByPawn.has(pawn)) continue;
      this.#tell(pawn, [], null);
      chains.tell(pawn, []);
    }

    for (const [pawn, ends] of endsByPawn) {
      const snap = jerk(this.#context, roped, chains, ends, roped.takeJolt(pawn));
      if (snap) this.#tensions.set(snap.rope, snap.tension);
    }

    for (const [pawn, ends] of endsByPawn) {
      const worked = balance.workedBy(pawn), isAloft = !roped.postureOf(pawn).isFooted;
      const tightest = ends.toSorted((a, b) => a.span.slack - b.span.slack).slice(0, MOST_LEASHES);
      const leashes: Leash[] = [];

      for (const end of ends) {
        const taken = this.#work(balance, end, end === worked);
        const { rope, load } = end.span, tension = this.#tensionOf(balance, sharing, end);
        if (load) grasps.set(end, { ...this.#haulOn(balance, end), isAloft });
        this.#tensions.set(rope, Math.max(tension, this.#tensions.get(rope) ?? 0));
        if (tightest.includes(end) && !chains.isFree(end.span)) {
          leashes.push(this.#leash(sharing, end, end === worked, taken));
        }
      }
      chains.tell(pawn, tightest);
      this.#tell(pawn, leashes, this.#strainOn(pawn, ends, sharing));
    }
    grasps.endTick();
  }

  /** Takes rope in at an end, or lets it out, and returns the metres taken. */
  #work(balance: ForceBalance, near: PawnEnd, isWorked: boolean): number {
    const { roped, ends, hands } = this.#parts, { span, end, anchor: { pawn } } = near;
    const haul = balance.haulAt(near) * this.#context.settings.haulSpeed * TICK_SECONDS;
    const climb = isWorked ? this.#newlyClimbed(pawn) : 0;
    // A load is lowered no faster than it follows, or it would fall onto the rope with a jerk.
    if (haul < 0 && span.slack > LOWERING_SLACK && this.#isSinking(span)) return 0;
    if (haul !== 0 || climb !== 0) {
      return ends.takeIn(span.rope, end, climb + Math.min(haul, Math.max(0, span.slack)));
    }

    // A pawn that is tied on keeps what it has pulled in only while someone needs it to.
    const far = farOf(near), isHeld = hands.hold.current(pawn)?.rope === span.rope;
    const isLoaded = isPawnEnd(far)
      ? !roped.postureOf(far.anchor.pawn).isFooted
      : span.tension > UNLOADED;
    if (isHeld || isLoaded || !roped.postureOf(pawn).isFooted) return 0;
    return ends.takeIn(span.rope, end, -RUN_OUT_SPEED * TICK_SECONDS);
  }

  #newlyClimbed(pawn: PawnId): number {
    const { climbed } = this.#context.pawns.seam.read(pawn)!.get(this.#parts.roped.restraint);
    const before = this.#climbed.get(pawn) ?? climbed;
    this.#climbed.set(pawn, climbed);
    return clamp(climbed - before, -LONGEST_CLIMB, LONGEST_CLIMB);
  }

  #isSinking({ load }: Span): boolean {
    return load !== undefined && (this.#context.bodies.motion(load.id)?.linear.y ?? 0) < -0.1;
  }

  #haulOn(balance: ForceBalance, near: PawnEnd): Effort {
    const { pawns, settings: { haulSpeed } } = this.#context;
    const { span, anchor: { pawn } } = near, { anchor, reach } = farOf(near), load = span.load!;
    const { pull, hold } = balance.effortAt(near), { motion } = pawns.seam.read(pawn)!;
    const idle = { hold, pull: 0, speed: 0 };

    // A pawn cannot lift itself by what it stands on, except over a beam.
    if (anchor.kind === "body" && anchor.body === load.id && reach < ARRIVED) return idle;
    if (motion.footing?.body === load.id && !span.isBent) return idle;

    let speed = Math.max(0, balance.haulAt(near)) * haulSpeed, margin = TAUT;
    if (!this.#parts.roped.postureOf(pawn).isFooted) {
      speed = haulSpeed + Math.max(0, -vec.dot(motion.velocity, near.inward));
    } else if (speed === 0 && balance.retreatAt(near) > 0) {
      speed = draggingSpeed(this.#context, load.mass);
      margin += speed * balance.lagAt(near);
    }
    return span.slack < margin && speed > 0 ? { hold, pull: Math.min(pull, hold), speed } : idle;
  }

  #tensionOf(balance: ForceBalance, sharing: SlackSharing, near: PawnEnd): number {
    const { span } = near, far = farOf(near);
    if (span.load) return span.tension;
    if (span.slack > TAUT && sharing.yieldAt(near) === 0 && sharing.yieldAt(far) === 0) return 0;

    const [own, other] = [near, far].map((end) => balance.effortAt(end));
    const borne = Math.max(Math.min(own.pull, other.hold), Math.min(other.pull, own.hold));
    if (borne > 0 || span.slack > TAUT) return borne;

    // Two ropes that each could bear a pawn alone both find it borne by the other. They share it.
    const hanging = [near, far].filter(isPawnEnd).find(({ anchor, inward }) =>
      inward.y > 0 && !this.#parts.roped.postureOf(anchor.pawn).isFooted
    );
    return hanging && !balance.isInFlight(farOf(hanging))
      ? this.#shareOfWeight(balance, hanging)
      : 0;
  }

  #shareOfWeight(balance: ForceBalance, { anchor: { pawn } }: PawnEnd): number {
    const { pawns, physics } = this.#context;
    const lift = balance.endsByPawn.get(pawn)!.filter(({ span }) => span.slack <= TAUT)
      .reduce((sum, { inward }) => sum + Math.max(0, inward.y), 0);
    return pawns.get(pawn)!.mass * vec.length(physics.gravity) / Math.max(lift, 1);
  }

  #leash(sharing: SlackSharing, near: PawnEnd, isWorked: boolean, taken: number): Leash {
    const { span: { rope, isBent }, end, anchor: { socket } } = near, far = farOf(near);
    const { radius, draw, ...rest } = sharing.allot(near);
    // Hung from the very edge, a pawn could not slide its head past it.
    const pivot = vec.add(rest.pivot, near.clearance);
    const farther = vec.distance(near.point, pivot) - vec.distance(near.point, rest.pivot);
    return {
      ...rest,
      pivot,
      rope,
      socket,
      isBent,
      onward: vec.distance(near.pivot, far.pivot) > 0.5 && isBent ? far.pivot : far.point,
      radius: clamp(radius + farther - taken, 0, 1000),
      draw: Math.min(draw, MOST_DRAW),
      isHauled: windingOf(this.#context, near.span) > 0 || sharing.yieldAt(near) > 0,
      coil: isWorked ? this.#parts.ends.at(rope, end).coil : null,
    };
  }

  #strainOn(pawn: PawnId, ends: readonly PawnEnd[], sharing: SlackSharing): Strain {
    const { restraint } = this.#parts.roped;
    const { isHanging, scramble } = this.#context.pawns.seam.read(pawn)!.get(restraint);
    if (isHanging || scramble) return "hanging";
    if (ends.some((end) => sharing.yieldAt(end) > 0)) return "dragged";
    return ends.some(({ span }) => span.slack < TAUT) ? "taut" : "slack";
  }

  #tell(pawn: PawnId, all: readonly Leash[], strain: Strain | null): void {
    const { net, pawns } = this.#context, { rows, leashes, restraint } = this.#parts.roped;
    if (rows.get(pawn)?.strain !== strain) rows.set(pawn, { strain });

    const last = leashes.sample(pawn);
    if (all.length === 0 && last?.value.all.length === 0) return;

    const reading = pawns.seam.read(pawn)!, { player } = reading.info;
    const value = this.#field.accept({ all, climbed: reading.get(restraint).climbed }, "leashes");
    if (last && this.#field.equal(last.value, value)) return;
    if (player === null || player === net.player) return leashes.set(pawn, value);
    if (!last || !areAlike(last.value, value)) return leashes.rest(pawn, value);

    const isNear = ({ socket, pivot, radius }: Leash) =>
      radius - vec.distance(reading.socket(socket), pivot) < OUT_OF_MIND;
    const matters = all.some(isNear) || last.value.all.some(isNear);
    if (matters && net.tick % TELLING_PERIOD === 0) leashes.rest(pawn, value);
  }
}
