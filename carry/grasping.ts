// A hold by force: where a pawn takes a body, and how its player moves and turns it. The forces are
// those of `prediction()`.

import { type Hand, type Hands, type PawnStep, turned } from "../bridge/mod.ts";
import {
  type BodyId,
  clamp,
  type Pose,
  pose,
  RopekitError,
  vec,
  type Vec3,
} from "../common/mod.ts";
import { defineFeature, type Feature, field, type Input } from "../net/mod.ts";
import type { TargetSeam } from "../request/mod.ts";
import type { Grasp, GraspInput } from "./api.ts";
import { aimedPoint, nearestPoint, surfacePoint } from "./bulk.ts";
import type { CarryState } from "./state.ts";

/** At full input: in m/s along the view, and in rad/s. */
const PUSH_SPEED = 2, TURN_SPEED = 2;

/** In metres from the eye: a player can bring the point no nearer. */
const NEAREST = 0.5;

/** Stands in for `prediction()`, which carrying must not bring. A game that lists that replaces this. */
export function requirePrediction(preset: string): Feature {
  return defineFeature({
    name: "prediction",
    version: 0,
    setup() {
      throw new RopekitError(
        "invalid-value",
        `carry().presets.${preset} has hold: "spring", which needs prediction(). Add it to features.`,
      );
    },
  });
}

export class Grasping {
  readonly input: Input<Required<GraspInput>>;

  constructor(
    private readonly state: CarryState,
    private readonly targets: TargetSeam,
    readonly hands: Hands,
  ) {
    const axis = field.number({ step: 1 / 32, min: -1, max: 1 });
    this.input = state.net.input("grasp", { push: axis, turn: axis, tilt: axis });
  }

  /** Where a step's player saw a body. */
  seen(step: PawnStep, body: BodyId): Pose {
    return this.hands.predicted(step, body) ??
      this.state.bodies.seam.poseAt(body, this.targets.seenTick(step))!;
  }

  /** By `point`. Without one: where the pawn looks, or if that is out of reach, by the nearest side. */
  graspOf(step: PawnStep, body: BodyId, point: Vec3 | null): Grasp {
    const { shape } = this.state.bodies.get(body)!,
      at = this.seen(step, body),
      { eye, direction } = step;
    if (!point) {
      const aimed = aimedPoint(shape, at, { origin: eye, direction });
      const isInReach = vec.distance(aimed, eye) <= this.state.presetOf(body)!.reach;
      const near = isInReach ? aimed : nearestPoint(shape, at, eye);
      point = surfacePoint(this.state.physics, shape, pose.toLocal(at, near)).point;
    }
    return { point, distance: vec.distance(pose.toWorld(at, point), eye) };
  }

  /** Whether a grasp would slip as soon as it began. */
  wouldSlip(step: PawnStep, body: BodyId, { point, distance }: Grasp, slack = 0): boolean {
    const place = vec.addScaled(step.eye, step.direction, distance);
    const gap = vec.distance(pose.toWorld(this.seen(step, body), point), place);
    return gap > this.state.presetOf(body)!.slipDistance + slack;
  }

  handOf(body: BodyId, { point }: Grasp): Hand {
    return { body, point, strength: this.state.presetOf(body)?.strength ?? 1 };
  }

  /** One step. Returns the grasp as the player has moved it, or nothing if it is lost. */
  step(step: PawnStep, body: BodyId, grasp: Grasp): Grasp | undefined {
    const preset = this.state.presetOf(body);
    if (!preset) return grasp;

    const { push, turn, tilt } = step.input(this.input), from = grasp.distance;
    const distance = clamp(
      from + push * PUSH_SPEED * step.seconds,
      Math.min(from, NEAREST),
      Math.max(from, preset.reach),
    );
    const spin = turned(vec.of(-tilt * TURN_SPEED, turn * TURN_SPEED, 0), step.controls.yaw);

    const gap = this.hands.pull(step, this.handOf(body, grasp), distance, spin) ?? 0;
    if (gap > preset.slipDistance) return undefined;
    if (step.role === "host" && this.hands.bearsPawn(step, body)) return undefined;
    return distance === from ? grasp : { ...grasp, distance };
  }
}
