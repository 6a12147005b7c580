// The three requests, and the checks that the player's machine and the host both run.

import type { PawnReading, PawnStep } from "../bridge/mod.ts";
import { type BodyId, type Pose, pose, vec, type Vec3 } from "../common/mod.ts";
import { field, type Request } from "../net/mod.ts";
import { halfExtent } from "../physics/mod.ts";
import type { Candidate, Ray, ReachReason, TargetSeam } from "../request/mod.ts";
import type { DropReason, GrabReason, Grasp } from "./api.ts";
import { aimedPoint, nearestPoint, surfacePoint } from "./bulk.ts";
import { type HoldPose, stanceOf } from "./grip.ts";
import { type CarriedBodies, pointField } from "./holds.ts";
import type { CarryState } from "./state.ts";

/** Sight is tested to this far inside an object, in metres, so that a thin wall against it counts. */
const SIGHT_DEPTH = 0.15;

/** Ticks between the moments at which the host looks for a moving object. */
const REWIND_STRIDE = 3;

/** In metres: a grab point this near to a body is on it. */
const ON_BODY = 0.05;

type GrabArguments = { body: BodyId; point: Vec3 | null };

export interface Verbs {
  readonly grab: Request<GrabArguments, GrabReason>;
  readonly drop: Request<Record<never, never>, DropReason>;
  readonly throw: Request<{ strength: number; direction: Vec3 }, DropReason>;
}

/** Why a pawn cannot hold a body, wherever the two are. */
export function checkTake(
  state: CarryState,
  holds: CarriedBodies,
  step: PawnStep,
  { body, point }: GrabArguments,
): "invalid-target" | "wrong-preset" | "already-held" | undefined {
  const row = state.carryables.get(body);
  if (!row || step.motion.footing?.body === body) return "invalid-target";

  const { shape, kinematic, suspended } = state.bodies.get(body)!;
  const { hold, holders } = state.presetOf(body)!;
  if (point) {
    const isInBounds = vec.length(point) <= vec.length(halfExtent(shape)) + ON_BODY;
    if (!isInBounds || surfacePoint(state.physics, shape, point).gap > ON_BODY) {
      return "invalid-target";
    }
  }
  if (hold === "spring" && (kinematic || holds.grasping!.hands.bearsPawn(step, body))) {
    return "invalid-target";
  }
  if (!state.mayCarry(step.pawn, body)) return "wrong-preset";

  const others = holds.holdersOf(body).filter(({ pawn }) => pawn !== step.pawn);
  const isOtherwiseTaken = row.phase !== "held" && suspended;
  if (step.isLaden || others.length >= holders || isOtherwiseTaken) return "already-held";
}

function sunkInto({ position }: Pose, point: Vec3): Vec3 {
  return vec.add(point, vec.limit(vec.subtract(position, point), SIGHT_DEPTH));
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
      .map((point) => sunkInto(at, point))
      .some((point) => targets.reaches(step, point, Infinity, [body]) === undefined);
    return isInSight ? undefined : "no-line-of-sight";
  }

  /** A hold by force must reach, and see, the very point that it takes. */
  function checkGrasp(step: PawnStep, body: BodyId, grasp: Grasp): ReachReason | undefined {
    const grasping = holds.grasping!, at = grasping.seen(step, body);
    const point = pose.toWorld(at, grasp.point), { reach } = state.presetOf(body)!;
    const isOutOfReach = targets.reaches(step, point, reach, [body]) === "out-of-reach";
    if (isOutOfReach || grasping.wouldSlip(step, body, grasp, targets.slack(step))) {
      return "out-of-reach";
    }
    return targets.reaches(step, sunkInto(at, point), Infinity, [body]);
  }

  function checkGrab(
    step: PawnStep,
    args: GrabArguments,
  ): Exclude<GrabReason, "no-pawn"> | undefined {
    const { body, point } = args, refusal = checkTake(state, holds, step, args);
    if (refusal) return refusal;
    if (step.handsBusy) return "already-riding";
    // The object is by now drawn in the hand, so where it was can no longer be judged.
    if (step.role === "replay") return undefined;

    const hold = holds.holdFor(step, body, point);
    if (hold.grasp) return checkGrasp(step, body, hold.grasp);

    const stance = stanceOf(state, step, step.controls.yaw);
    if (grip.isOverstretched(stance, hold, targets.slack(step))) {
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

  function* candidates(ray: Ray, pawn: PawnReading): Iterable<Candidate<GrabArguments>> {
    if (pawn.isLaden) return;

    for (const [body, { phase }] of state.carryables) {
      if (phase === "held" && holds.holdersOf(body).length >= state.presetOf(body)!.holders) {
        continue;
      }
      const point = aimedPoint(bodies.get(body)!.shape, bodies.pose(body)!, ray);
      yield { kind: "body", id: body, point, args: { body, point: null } };
    }
  }

  function checkRelease(step: PawnStep): Exclude<DropReason, "no-pawn"> | undefined {
    if (!step.get(holds.activity)) return "not-holding";
    if (step.handsBusy) return "already-riding";
  }

  return {
    grab: targets.verb("grab", {
      args: { body: field.id<BodyId>(), point: field.nullable(pointField()) },
      reasons: [
        "invalid-target",
        "wrong-preset",
        "already-held",
        "already-riding",
        "out-of-reach",
        "no-line-of-sight",
      ],
      check: checkGrab,
      effect: (step, { body, point }) => holds.begin(step, holds.holdFor(step, body, point)),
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
