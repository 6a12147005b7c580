// A hand that draws a point of a body toward a place, with no more than its strength.
//
// It is a soft constraint (Catto, "Soft Constraints", GDC 2011). With e the way from the point to the
// place, v the point's velocity against the place's, and ω the spring's rate, it asks that over a step h
//
//   v = β·e / h − γ·λ,   β = hω / (2 + hω),   γ = 1 / (m·hω·(2 + hω))
//
// which is a critically damped spring, stable at any step. The impulse λ is kept within strength · h.
// Several hands on one body are solved in turn, a few times over, so that their strengths add.

import { type BodyId, pose, vec, type Vec3 } from "../../common/mod.ts";
import { field, type FieldsOf, TICK_SECONDS } from "../../net/mod.ts";
import { velocityAt } from "../host/pushes.ts";
import { MAX_SPEED } from "../settings.ts";
import type { PawnState } from "../state.ts";

/** In rad/s. A body that a hand can bear hangs g/ω² below it: 2.5 cm. */
const RATE = 20;
const ROUNDS = 4;

const AXES = [{ x: 1, y: 0, z: 0 }, { x: 0, y: 1, z: 0 }, { x: 0, y: 0, z: 1 }];

/** One hand's pull during one tick. */
export interface Spring {
  readonly body: BodyId;
  /** In the body's frame. */
  readonly point: Vec3;
  /** Where the point is drawn to, and how that place moves, in m/s. */
  readonly target: Vec3;
  readonly velocity: Vec3;
  /** In N. */
  readonly strength: number;
}

export function springFields(): FieldsOf<Spring> {
  return {
    body: field.id<BodyId>(),
    point: field.vector({ step: 1 / 1024 }),
    target: field.vector({ step: 1 / 1024 }),
    velocity: field.vector({ step: 1 / 256, limit: MAX_SPEED }),
    strength: field.number({ step: 0.1, min: 0 }),
  };
}

/** The spring a tick later, if its hand moves on as it did. */
export function carriedOn(spring: Spring): Spring {
  return { ...spring, target: vec.addScaled(spring.target, spring.velocity, TICK_SECONDS) };
}

/** Gives the bodies their impulses for a tick. */
export function applySprings(
  { bodies, physics: { engine } }: PawnState,
  springs: readonly Spring[],
): void {
  const step = TICK_SECONDS * RATE;
  const hands = springs.filter(({ body }) => bodies.seam.isSimulated(body)).map((spring) => {
    const point = pose.toWorld(engine.pose(spring.body, pose.identity()), spring.point);
    const wanted = vec.addScaled(
      spring.velocity,
      vec.subtract(spring.target, point),
      RATE / (2 + step),
    );
    const softness = 1 / (bodies.get(spring.body)!.mass * step * (2 + step));
    return { ...spring, point, wanted, softness, given: vec.ZERO };
  });

  for (let round = 0; round < ROUNDS; round++) {
    for (const hand of hands) {
      const { body, point, wanted, softness, strength } = hand;
      for (const axis of AXES) {
        const lack = vec.addScaled(
          vec.subtract(wanted, velocityAt(engine, body, point)),
          hand.given,
          -softness,
        );
        const more = vec.dot(lack, axis) / (engine.responseAt(body, point, axis) + softness);
        const total = vec.limit(vec.addScaled(hand.given, axis, more), strength * TICK_SECONDS);
        bodies.seam.impel(body, vec.subtract(total, hand.given), point);
        hand.given = total;
      }
    }
  }
}
