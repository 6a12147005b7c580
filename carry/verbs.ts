// The three requests, and the checks that the player's machine and the host both run.

import type { PawnReading, PawnStep } from "../bridge/mod.ts";
import { type BodyId, type Pose, vec, type Vec3 } from "../common/mod.ts";
import { field, type Request } from "../net/mod.ts";
import type { Candidate, Ray, ReachReason, TargetSeam } from "../request/mod.ts";
import type { DropReason, GrabReason } from "./api.ts";
import { aimedPoint, nearestPoint } from "./bulk.ts";
import { type HoldPose, stanceOf } from "./grip.ts";
import type { CarriedBodies } from "./holds.ts";
import type { CarryState } from "./state.ts";

/** Sight is tested to this far inside an object, in metres, so that a thin wall against it counts. */
const SIGHT_DEPTH = 0.15;

/** Ticks between the moments at which the host looks for a moving object. */
const REWIND_STRIDE = 3;

export interface Verbs {
  readonly grab: Request<{ body: BodyId }, GrabReason>;
  readonly drop: Request<Record<never, never>, DropReason>;
  readonly throw: Request<{ strength: number; direction: Vec3 }, DropReason>;
}

/** Why a pawn cannot hold a body, wherever the two are. */
export function checkTake(
  state: CarryState,
  holds: CarriedBodies,
  pawn: PawnReading,
  body: BodyId,
): "invalid-target" | "wrong-preset" | "already-held" | undefined {
  const row = state.carryables.get(body);
  if (!row || pawn.motion.footing?.body === body) return "invalid-target";
  if (!state.mayCarry(pawn.pawn, body)) return "wrong-preset";

  const isWithAnother = (holds.holderOf(body)?.pawn ?? pawn.pawn) !== pawn.pawn;
  const isOtherwiseTaken = row.phase !== "held" && state.bodies.get(body)!.suspended;
  if (pawn.isLaden || isWithAnother || isOtherwiseTaken) return "already-held";
}

export function declareVerbs(
  state: CarryState,
  grip: HoldPose,
  holds: CarriedBodies,
  targets: TargetSeam,
): Verbs {
  const { net, bodies } = state;

  /** Where the player may have seen a body. One that it threw itself is drawn ahead of the rest. */
  function* sightings(step: PawnStep, body: BodyId): Iterable<Pose> {
    if (step.role !== "host") return yield bodies.pose(body)!;

    for (let tick = targets.seenTick(step); tick < net.tick; tick += REWIND_STRIDE) {
      yield bodies.seam.poseAt(body, tick)!;
    }
    yield bodies.seam.present(body)!;
  }

  function checkAccess(step: PawnStep, body: BodyId, at: Pose): ReachReason | undefined {
    const { shape } = bodies.get(body)!, { eye, direction, motion: { position } } = step;
    const nearest = nearestPoint(shape, at, { ...position, y: at.position.y });
    const { reach } = state.presetOf(body)!;
    if (targets.reaches(step, nearest, reach, [body]) === "out-of-reach") return "out-of-reach";

    const isInSight = [at.position, aimedPoint(shape, at, { origin: eye, direction }), nearest]
      .map((point) => vec.add(point, vec.limit(vec.subtract(at.position, point), SIGHT_DEPTH)))
      .some((point) => targets.reaches(step, point, Infinity, [body]) === undefined);
    return isInSight ? undefined : "no-line-of-sight";
  }

  function checkGrab(step: PawnStep, body: BodyId): Exclude<GrabReason, "no-pawn"> | undefined {
    const refusal = checkTake(state, holds, step, body);
    if (refusal) return refusal;
    if (step.handsBusy) return "already-riding";
    // The object is by now drawn in the hand, so where it was can no longer be judged.
    if (step.role === "replay") return undefined;

    const stance = stanceOf(state, step, step.controls.yaw);
    if (grip.isOverstretched(stance, holds.holdFor(step, body), targets.slack(step))) {
      return "out-of-reach";
    }

    let first: ReachReason | undefined;
    for (const at of sightings(step, body)) {
      const reason = checkAccess(step, body, at);
      if (!reason) return undefined;
      first ??= reason;
    }
    return first;
  }

  function* candidates(ray: Ray, pawn: PawnReading): Iterable<Candidate<{ body: BodyId }>> {
    if (pawn.isLaden) return;

    for (const [body, { phase }] of state.carryables) {
      if (phase === "held" && holds.holderOf(body)) continue;
      const point = aimedPoint(bodies.get(body)!.shape, bodies.pose(body)!, ray);
      yield { kind: "body", id: body, point, args: { body } };
    }
  }

  function checkRelease(step: PawnStep): Exclude<DropReason, "no-pawn"> | undefined {
    if (!step.get(holds.activity)) return "not-holding";
    if (step.handsBusy) return "already-riding";
  }

  return {
    grab: targets.verb("grab", {
      args: { body: field.id<BodyId>() },
      reasons: [
        "invalid-target",
        "wrong-preset",
        "already-held",
        "already-riding",
        "out-of-reach",
        "no-line-of-sight",
      ],
      check: (step, { body }) => checkGrab(step, body),
      effect: (step, { body }) => holds.begin(step, body),
      candidates,
    }),
    drop: targets.verb("drop", {
      args: {},
      reasons: ["not-holding", "already-riding"],
      lettingGo: true,
      check: checkRelease,
      effect: (step) => holds.end(step, "dropped"),
    }),
    throw: targets.verb("throw", {
      args: {
        strength: field.number({ step: 0.001, min: 0, max: 1 }),
        direction: field.vector({ step: 1 / 4096, limit: 1 }),
      },
      reasons: ["not-holding", "already-riding"],
      check: checkRelease,
      effect: (step, { strength, direction }) => holds.throw(step, strength, direction),
    }),
  };
}
