import type { Activity, PawnStep } from "../bridge/mod.ts";
import { type BodyId, type PawnId, quat, vec, type Vec3 } from "../common/mod.ts";
import { type Field, field } from "../net/mod.ts";
import type { ReleaseReason } from "./api.ts";
import type { Grasping } from "./grasping.ts";
import { type Hold, type HoldPose, stanceOf } from "./grip.ts";
import { declarePassing } from "./passing.ts";
import type { CarryState } from "./state.ts";

/** On each axis, in m/s: the most that a body may be set moving at. */
const MAX_SPEED = 999;

type Ending = "dropped" | "thrown" | "object-lost";

/** A point of a body, in its own frame. */
export function pointField(): Field<Vec3> {
  return field.vector({ step: 1 / 1024 });
}

/** Who holds what, with the one way in and the one way out. The host and the owner share both. */
export class CarriedBodies {
  readonly activity: Activity<Hold, Ending>;
  /** Told when this player predicts a release, while the object is still in the hand. */
  onLaunch: (body: BodyId, velocity: Vec3, isThrown: boolean) => void = () => {};

  readonly #state: CarryState;
  readonly #grip: HoldPose;
  readonly #passThrough: (step: PawnStep, body: BodyId) => void;

  constructor(state: CarryState, grip: HoldPose, readonly grasping?: Grasping) {
    this.#state = state;
    this.#grip = grip;

    this.activity = state.pawns.seam.activity("carry", {
      row: {
        body: field.id<BodyId>(),
        quarters: field.integer({ min: 0, max: 3 }),
        grasp: field.nullable(
          field.object({ point: pointField(), distance: field.number({ step: 1 / 1024, min: 0 }) }),
        ),
      },
      reasons: ["dropped", "thrown", "object-lost"],
      same: (a, b) => a.body === b.body,
      exclusive: ({ body }) => (state.presetOf(body)?.holders ?? 1) === 1,
      laden: (hold) => hold !== null,
      // Read from the hold each time, so that no slowdown can outlive one.
      speedFactor: (hold) => hold ? state.speedFactorOf(hold.body) : 1,
      step: (step, hold) => hold && this.#step(step, hold),
      cleanUp: (step, hold, reason) => this.#restore(step, hold, reason),
    });
    this.#passThrough = declarePassing(state, (step) => step.get(this.activity)?.body);

    // A new host hears from the holders a moment later, and must not let their load fall meanwhile.
    state.net.hook("resync", () => {
      for (const [pawn, { body, grasp }] of state.net.isHost ? this.activity.entries() : []) {
        if (grasp) grasping?.hands.keep(pawn, grasping.handOf(body, grasp));
      }
    });
  }

  /** Everyone who holds a body, in either way, as this peer shows it. */
  holdersOf(body: BodyId): { pawn: PawnId; hold: Hold }[] {
    if (this.#state.presetOf(body)?.hold !== "spring") {
      const holder = this.holderOf(body);
      return holder ? [holder] : [];
    }
    return this.activity.entries().flatMap(([pawn, hold]) =>
      hold.body === body ? { pawn, hold } : []
    )
      .sort((a, b) => a.pawn - b.pawn);
  }

  /** Who has a body attached, as this peer shows it. The host's word on another pawn beats a prediction. */
  holderOf(body: BodyId): { pawn: PawnId; hold: Hold } | undefined {
    const { carryables, pawns: { own } } = this.#state, phase = carryables.get(body)?.phase;
    if (phase === undefined) return undefined;

    if (phase === "held") {
      for (const [pawn, hold] of this.activity.entries()) {
        if (hold.body === body && pawn !== own && !hold.grasp) return { pawn, hold };
      }
    }
    const hold = own === null ? undefined : this.activity.current(own);
    return hold?.body === body && !hold.grasp ? { pawn: own!, hold } : undefined;
  }

  /** The hold that a pawn would have on a body, as its player saw the body. */
  holdFor(step: PawnStep, body: BodyId, point: Vec3 | null): Hold {
    if (this.#state.presetOf(body)!.hold === "spring") {
      return { body, quarters: 0, grasp: this.grasping!.graspOf(step, body, point) };
    }
    const { rotation } = this.#state.bodies.seam.poseAt(body, step.viewTick)!;
    return this.#grip.take(body, rotation, step.controls.yaw);
  }

  begin(step: PawnStep, hold: Hold): void {
    const { body, grasp } = hold, { grasping } = this;
    this.activity.begin(step, hold);
    this.#passThrough(step, body);
    if (grasp) {
      const others = this.holdersOf(body).flatMap(({ pawn, hold }) =>
        pawn !== step.pawn && hold.grasp ? { pawn, ...grasping!.handOf(body, hold.grasp) } : []
      );
      grasping!.hands.take(step, body, others);
    }
    if (step.role !== "host") return;

    if (!grasp) this.#state.bodies.seam.suspend(body);
    this.#state.change(body, { phase: "held" });
  }

  /** Ends a pawn's hold, if it has one. `push` is added to the holder's velocity, or by force to the body's. */
  end(step: PawnStep, reason: Ending | "owner-lost", push?: Vec3): void {
    const hold = step.get(this.activity);
    if (!hold) return;

    const { body, grasp } = hold, { grasping } = this;
    if (grasp) {
      grasping?.hands.letGo(step, grasping.handOf(body, grasp), push);
      return this.activity.end(step, reason);
    }

    const linear = vec.limit(vec.add(this.#velocityOf(step), push ?? vec.ZERO), MAX_SPEED);
    if (step.role === "predict") this.onLaunch(body, linear, reason === "thrown");
    this.activity.end(step, reason);
    if (step.role === "host" && push) this.#state.bodies.setMotion(body, { linear });
  }

  /** Throws along `direction`, or along the pawn's view if that has no length. */
  throw(step: PawnStep, strength: number, direction: Vec3): void {
    const speed = this.#state.presetOf(step.get(this.activity)!.body)?.throwSpeed ?? 0;
    const aim = vec.length(direction) > 0 ? vec.normalize(direction) : step.direction;
    this.end(step, "thrown", vec.scale(this.#turnedWithGround(step, aim), speed * strength));
  }

  /** On the host: an aim, turned as far as the pawn's ground has turned since its player saw it. */
  #turnedWithGround({ role, motion: { footing }, viewTick }: PawnStep, aim: Vec3): Vec3 {
    const { seam } = this.#state.bodies;
    const seen = role === "host" && footing && seam.poseAt(footing.body, viewTick);
    const now = seen && seam.present(footing.body);
    if (!now) return aim;

    // Only about the upright: a deck that tips does not tip its player's view.
    const { y, w } = quat.multiply(now.rotation, quat.invert(seen.rotation));
    return quat.rotate(quat.fromAxisAngle(vec.UP, 2 * Math.atan2(y, w)), aim);
  }

  #step(step: PawnStep, hold: Hold): void {
    if (!hold.grasp) {
      if (this.#grip.isOverstretched(stanceOf(this.#state, step), hold)) this.end(step, "dropped");
      return;
    }
    const grasp = this.grasping?.step(step, hold.body, hold.grasp);
    if (!grasp) this.end(step, "dropped");
    else if (grasp !== hold.grasp) this.activity.amend(step, { ...hold, grasp });
  }

  /** On the host: gives a body back to the simulation, whatever ended its hold. */
  #restore(step: PawnStep, hold: Hold, reason: ReleaseReason): void {
    const state = this.#state, { bodies } = state;
    if (hold.grasp) {
      // A pawn that is lost or removed does not come by way of `end`.
      this.grasping?.hands.letGo(step, this.grasping.handOf(hold.body, hold.grasp));
      if (this.holdersOf(hold.body).length > 0) return state.change(hold.body, {});
    } else if (bodies.get(hold.body)!.suspended) {
      const at = this.#grip.place(stanceOf(state, step, step.controls.yaw), hold);
      bodies.seam.resume(hold.body, at, { linear: this.#velocityOf(step), angular: vec.of() });
    }
    state.change(hold.body, { phase: reason === "thrown" ? "throwing" : "free" });
  }

  /** A pawn's velocity through the world, its footing's included. */
  #velocityOf(step: PawnStep): Vec3 {
    const { bodies } = this.#state, { velocity, footing } = step.motion;
    const ground = footing && bodies.motion(footing.body);
    if (!ground) return vec.limit(velocity, MAX_SPEED);

    const centre = bodies.seam.present(footing.body)!.position;
    const arm = vec.subtract(stanceOf(this.#state, step).position, centre);
    const carried = vec.add(ground.linear, vec.cross(ground.angular, arm));
    return vec.limit(vec.add(velocity, carried), MAX_SPEED);
  }
}
