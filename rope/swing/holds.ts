import type { Emitter, PawnId, RopeId } from "../../common/mod.ts";
import type { PawnReading, PawnStep } from "../../bridge/mod.ts";
import { announceAsOne } from "./announcing.ts";
import type {
  GrappleReason,
  GrappleShot,
  Swing,
  SwingEvents,
  SwingKind,
  TakeHoldReason,
} from "./api.ts";
import type { SwingContext } from "./context.ts";
import { Grapple } from "./grapple.ts";
import { letGo } from "./hanging.ts";
import { RopeHold } from "./rope_hold.ts";

/** The three ways of holding a line, as one: a pawn has at most one, and they share their events. */
export class SwingHolds {
  readonly rope: RopeHold;
  readonly grapple: Grapple;

  constructor(context: SwingContext, events: Emitter<SwingEvents>) {
    const rope = this.rope = new RopeHold(context), grapple = this.grapple = new Grapple(context);

    announceAsOne(events, [["rope", rope.ride], ["grapple", grapple.ride], ["tow", grapple.tow]]);
  }

  /** By the pawn's own state, as a step must. */
  kindOf(pawn: PawnReading): SwingKind | undefined {
    if (pawn.get(this.rope.ride)) return "rope";
    if (pawn.get(this.grapple.ride)) return "grapple";
    if (pawn.get(this.grapple.tow)) return "tow";
  }

  /** As this peer shows it, in step with the events. */
  swingOf(pawn: PawnId): Swing | undefined {
    const { rope, grapple } = this;
    const hold = rope.ride.current(pawn), hook = grapple.ride.current(pawn);
    if (hold) return rope.describe(pawn, hold);
    if (hook) return grapple.describe("grapple", pawn, hook);

    const towed = grapple.tow.current(pawn);
    return towed && grapple.describe("tow", pawn, towed);
  }

  takeRefusal(step: PawnStep, rope: RopeId): Exclude<TakeHoldReason, "no-pawn"> | undefined {
    return this.rope.refusal(step, rope) ?? (this.kindOf(step) && "already-riding");
  }

  fireRefusal(step: PawnStep, shot?: GrappleShot): Exclude<GrappleReason, "no-pawn"> | undefined {
    const hook = this.grapple.plan(step, shot);
    return typeof hook === "string" ? hook : undefined;
  }

  letGo(step: PawnStep): void {
    const { rope, grapple } = this, hold = step.get(rope.ride), hook = step.get(grapple.ride);
    if (hold) letGo(step, rope.ride, rope.presetOf(hold));
    if (hook) letGo(step, grapple.ride, grapple.presetOf(hook));
    grapple.tow.end(step, "requested");
  }
}
