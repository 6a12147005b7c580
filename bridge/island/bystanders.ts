// On a client: the other pawns, as things for the bodies of its island to run into. Each is taken to
// go on as it was last going, and meets the bodies by the same rules as on the host.

import { type BodyId, type PawnId, vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS, ticksIn } from "../../net/mod.ts";
import { level } from "../bridges/character/planes.ts";
import { type Blows, collideWithBodies } from "../contact/collisions.ts";
import type { Stops } from "../contact/stops.ts";
import type { PawnState } from "../state.ts";
import { Step } from "../step/step.ts";
import type { Island } from "./state.ts";

/** The ticks over which a pawn's velocity is measured, and the most that it is trusted for. */
const SPAN = 6, HORIZON = ticksIn(0.5);

/** What the island's bodies have done to a pawn since the host's last word. */
interface Shove extends Blows {
  offset: Vec3;
  velocity: Vec3;
}

/** A step that moves nobody, for a pawn of which only the pose is known. */
class StandIn extends Step {
  passed: readonly BodyId[] = [];

  override passesThrough(body: BodyId): boolean {
    return this.passed.includes(body);
  }

  override follow(position: Vec3, velocity: Vec3): Vec3 {
    this.move({ position, velocity });
    return position;
  }
}

export class Bystanders {
  readonly #shoves = new Map<PawnId, Shove>();

  constructor(private readonly state: PawnState) {}

  /** The bodies have been put back to where the host had them. */
  reset(): void {
    this.#shoves.clear();
  }

  /** Before the bodies take the step that follows `own`. */
  meet(own: Step, island: Island, stops: Stops): void {
    const { state } = this, report = state.reports.sample(own.pawn)!;
    const ahead = Math.min(own.frame! - report.value.frame, HORIZON) * TICK_SECONDS;

    for (const pawn of state.rows.ids()) {
      const now = pawn === own.pawn ? undefined : state.poses.sample(pawn, report.tick);
      if (!now) continue;

      const before = state.poses.sample(pawn, report.tick - SPAN), { position, mode } = now.value;
      const gone = before?.generation === now.generation
        ? level(vec.subtract(position, before.value.position))
        : vec.ZERO;
      const walking = vec.scale(gone, 1 / (SPAN * TICK_SECONDS));
      const shove: Shove = this.#shoves.get(pawn) ?? { offset: vec.ZERO, velocity: vec.ZERO };
      const expected = vec.addScaled(position, walking, ahead);

      const step = new StandIn(state, pawn, { parts: state.partsField.initial });
      // One that pushes a body moves with it, and is there as that push.
      step.passed = [...island.passing, ...island.pushes].flatMap((each) =>
        each.pawn === pawn ? each.body : []
      );
      const rider = island.riders.find((each) => each.pawn === pawn);
      step.move({
        position: vec.add(expected, shove.offset),
        velocity: vec.add(walking, shove.velocity),
        mode,
        footing: rider ? { body: rider.body, local: rider.local } : null,
      });
      collideWithBodies(state, step, {
        tick: own.frame!,
        position: step.motion.position,
        ground: null,
        pressedBy: undefined,
        blows: shove,
        stops,
      });

      shove.velocity = level(vec.subtract(step.motion.velocity, walking));
      shove.offset = vec.addScaled(
        vec.subtract(step.motion.position, expected),
        shove.velocity,
        TICK_SECONDS,
      );
      this.#shoves.set(pawn, shove);
    }
  }
}
