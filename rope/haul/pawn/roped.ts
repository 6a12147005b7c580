// All that peers share about roped pawns, and the step that holds them.

import type { Part, PawnStep } from "../../../bridge/mod.ts";
import { type PawnId, vec, type Vec3 } from "../../../common/mod.ts";
import { field, type Input, type Stream, type Table, TICK_SECONDS } from "../../../net/mod.ts";
import type { Strain } from "../api.ts";
import type { HaulContext } from "../context.ts";
import { type Leashes, leashesAt, leashesField, TELLING_PERIOD } from "./leash.ts";
import { advance, type Partner, partnersField } from "./partner.ts";
import { restrain, type Restraint, restraintFields, unrestrained } from "./restraint.ts";
import { IDLE, isFooted, isMovable, type Posture } from "./posture.ts";

/** What steering is scaled by on a rope's end. At full strength a pawn could hold itself aslant. */
const HANGING_CONTROL = 0.3;

/** In s: a player who is later than this is planned for as if it were not. */
const LONGEST_LAG = 0.6;

const UNTOLD: Leashes = { all: [], climbed: 0 };

export class Roped {
  /** A row outlasts its ropes, since a step may still look back to a tick on which they held. */
  readonly rows: Table<PawnId, { readonly strain: Strain | null }>;
  readonly leashes: Stream<PawnId, Leashes>;
  readonly input: Input<{ readonly pull: number }>;
  readonly restraint: Part<Restraint>;
  readonly partners: Part<readonly Partner[]>;

  readonly #context: HaulContext;
  readonly #postures = new Map<PawnId, Posture>();
  readonly #jolts = new Map<PawnId, Vec3>();

  /** `isHolding` tells of a pawn that has a rope in hand, and so has a posture without a leash. */
  constructor(context: HaulContext, isHolding: (step: PawnStep) => boolean) {
    const { net, pawns } = this.#context = context;

    const strain = field.nullable(field.choice(["slack", "taut", "dragged", "hanging"]));
    this.rows = net.table("roped pawns", { row: { strain }, limit: 1000 });
    this.leashes = net.stream("leashes", {
      of: this.rows,
      value: leashesField(),
      audience: (pawn, player) => pawns.get(pawn)?.player === player,
    });
    this.input = net.input("haul", { pull: field.number({ step: 1 / 8, min: -1, max: 1 }) });

    this.partners = pawns.seam.part("partners", partnersField());
    this.restraint = pawns.seam.part("restraint", field.object(restraintFields()), {
      speedFactor: ({ isHanging }) => isHanging ? HANGING_CONTROL : 1,
      step: (step, state) => {
        if (step.role === "host" && (this.rows.has(step.pawn) || isHolding(step))) this.#note(step);
        this.#hold(step, state);
      },
    });

    const startAfresh = (pawn: PawnId) => {
      pawns.seam.edit(pawn, (step) => {
        const state = unrestrained(step.get(this.restraint));
        if (this.rows.has(pawn)) step.set(this.restraint, { ...state, since: net.tick + 1 });
        step.set(this.partners, []);
      });
    };
    pawns.seam.hook("teleported", startAfresh);
    pawns.seam.hook("control-changed", (pawn) => {
      startAfresh(pawn);
      // Its count of metres climbed starts again, and its new player has heard nothing yet.
      if (this.rows.has(pawn)) this.leashes.rest(pawn, { all: [], climbed: 0 });
    });
    pawns.seam.hook("before-remove", (pawn) => {
      this.rows.remove(pawn);
      this.#postures.delete(pawn);
      this.#jolts.delete(pawn);
    });
  }

  /** On the host. */
  postureOf(pawn: PawnId): Posture {
    return this.#postures.get(pawn) ?? IDLE;
  }

  /** On the host: what its ropes have changed an airborne pawn's velocity by, since the last call. */
  takeJolt(pawn: PawnId): Vec3 {
    const jolt = this.#jolts.get(pawn) ?? vec.ZERO;
    this.#jolts.delete(pawn);
    return jolt;
  }

  #note(step: PawnStep): void {
    const late = Math.max(0, this.#context.net.tick - step.viewTick);
    const ticks = late > 1 ? late + TELLING_PERIOD - 1 : late;
    this.#postures.set(step.pawn, {
      isFooted: isFooted(step),
      isBraced: step.controls.crouch,
      wish: step.wish,
      pull: step.input(this.input).pull,
      lag: Math.min(ticks * TICK_SECONDS, LONGEST_LAG),
    });
  }

  #hold(step: PawnStep, state: Restraint): void {
    const { pawn, viewTick, motion: { velocity } } = step, { physics, settings } = this.#context;
    const told = viewTick >= state.since && leashesAt(this.leashes, pawn, viewTick) || UNTOLD;

    const all = step.get(this.partners).map((one) => advance(one, physics.gravity, step.seconds));
    if (all.length > 0) step.set(this.partners, all);
    // A rope's leash, from the tick that the player hears of it, stands in for the partner.
    const partners = all.filter(({ rope }) => !told.all.some((leash) => leash.rope === rope));

    if (told.all.length + partners.length > 0 && isMovable(step)) {
      const climb = step.input(this.input).pull * settings.climbSpeed;
      step.set(this.restraint, restrain(step, state, told, partners, climb));

      if (settings.jerk && step.role === "host" && !this.postureOf(pawn).isFooted) {
        const jolt = vec.subtract(step.motion.velocity, velocity);
        this.#jolts.set(pawn, vec.add(this.takeJolt(pawn), jolt));
      }
    } else if (state.from) {
      step.set(this.restraint, unrestrained(state));
    }
  }
}
