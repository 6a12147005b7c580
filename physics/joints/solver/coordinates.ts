// The six numbers that say how a joint's two frames stand, and the Jacobian of each. Every row of a
// joint holds, limits or drives one of them. Side 1 is the base and side 2 the body; p is the joint's
// point on a side, r the arm to it, v and ω the side's velocities, and n₀ n₁ n₂ the base's axes.
//
// Shifts. With d = p₂ − p₁:
//
//   C = d · n      Ċ = n · (v₂ + ω₂ × r₂ − v₁ − ω₁ × (r₁ + d))
//   J = [−n, −(r₁ + d) × n, n, r₂ × n]
//
// Only a slider has a d worth counting in J. Points on turning bodies go round and not straight on,
// so over a substep h, C changes by h·J·v + h²·K/2, where
//
//   K = n · (ω₂ × (ω₂ × r₂) − ω₁ × (ω₁ × r₁)) + 2 (ω₁ × n) · ḋ + d · (ω₁ × (ω₁ × n))
//
// Left out, K would open the joint in each substep, and closing it would take energy from a swing.
//
// Turns. The body's frame is the base's, twisted by θ about n₀ and then tilted by φ about a unit
// vector t, which takes n₀ to the body's own axis b. With Δω = ω₂ − ω₁, each has J = [0, −u, 0, u]:
//
//   twist   C = θ          u = (n₀ + b) / (1 + n₀ · b)
//   tilt    C = φ          u = t, and K = ((Δω × b) · t)² cot φ for going round the axis
//   leans   C = φ t · n    u = n, for n₁ and n₂. That is exact at φ = 0, and along t.

import { quat, vec, type Vec3 } from "../../../common/mod.ts";
import { addScaled, cross, scale } from "../../in_place.ts";
import type { Row } from "../../constraints/row.ts";
import { tiltOf, twistOf, unwrap } from "../geometry.ts";
import type { Mount } from "./mount.ts";

/** Twist has no meaning at a tilt of half a turn. 1 + n₀ · b is taken to be no less than this. */
const LEAST_ALIGNMENT = 0.05;

const AXES = [{ x: 1, y: 0, z: 0 }, { x: 0, y: 1, z: 0 }, { x: 0, y: 0, z: 1 }];

const bodyAxis = /* @__PURE__ */ vec.of(), scratch = /* @__PURE__ */ vec.of();

export class Coordinate {
  /** C, in metres or radians. */
  value = 0;
  /** n or u. */
  readonly direction = vec.of();
  /** h·K/2, in m/s. */
  bending = 0;

  constructor(readonly isTurn: boolean) {}
}

export class Coordinates {
  readonly shifts = AXES.map(() => new Coordinate(false));
  readonly twist = new Coordinate(true);
  readonly tilt = new Coordinate(true);
  readonly leans = [new Coordinate(true), new Coordinate(true)];

  body!: Mount;
  base!: Mount;
  readonly #gap = vec.of();

  constructor(private readonly slides: boolean, private readonly countsTurns: boolean) {}

  measure(seconds: number): void {
    this.body.locate(seconds);
    this.base.locate(seconds);
    this.#measureShifts(seconds);
    this.#measureTurns(seconds);
  }

  /** Gives a row the Jacobian of a coordinate. */
  write({ isTurn, direction }: Coordinate, row: Row): void {
    const { body, base } = this;
    row.clear();
    if (isTurn) {
      row.addTurn(body.node, direction, 1, body.spin);
      row.addTurn(base.node, direction, -1, base.spin);
      return;
    }

    row.add(body.node, direction, 1);
    row.add(base.node, direction, -1);
    if (!this.slides) return;
    cross(this.#gap, direction, scratch);
    row.addTurn(base.node, scratch, -1, base.spin);
  }

  #measureShifts(seconds: number): void {
    const { body, base } = this, gap = this.#gap, { spin } = base;
    const ofBody = body.steadiness, ofBase = base.steadiness;
    addScaled(vec.copy(body.node.position, gap), base.node.position, -1);

    for (let index = 0; index < 3; index++) {
      const shift = this.shifts[index];
      const normal = quat.rotate(base.rotation, AXES[index], shift.direction);
      shift.value = vec.dot(gap, normal);

      let curvature = ofBody * body.node.swerve(normal) - ofBase * base.node.swerve(normal);
      if (this.slides) {
        cross(spin, normal, scratch);
        const parting = vec.dot(scratch, body.node.velocity) - vec.dot(scratch, base.node.velocity);
        cross(spin, scratch, scratch);
        curvature += ofBase * (2 * parting + vec.dot(gap, scratch));
      }
      shift.bending = curvature * seconds / 2;
    }
  }

  #measureTurns(seconds: number): void {
    const { body, base, twist, tilt, leans, shifts } = this, axis = shifts[0].direction;
    const relative = quat.multiply(quat.invert(base.rotation), body.rotation);
    quat.rotate(body.rotation, AXES[0], bodyAxis);

    twist.value = this.countsTurns ? unwrap(twistOf(relative), twist.value) : twistOf(relative);
    addScaled(vec.copy(axis, twist.direction), bodyAxis, 1);
    scale(twist.direction, 1 / Math.max(1 + vec.dot(axis, bodyAxis), LEAST_ALIGNMENT));

    tilt.value = tiltOf(relative);
    cross(axis, bodyAxis, tilt.direction);
    const sine = vec.length(tilt.direction);
    if (sine > 1e-9) scale(tilt.direction, 1 / sine);
    else vec.copy(shifts[1].direction, tilt.direction);

    addScaled(vec.copy(body.spin, scratch), base.spin, -1);
    cross(scratch, bodyAxis, scratch);
    const circling = Math.abs(vec.dot(scratch, tilt.direction));
    const curvature = circling ** 2 * vec.dot(axis, bodyAxis) /
      (Math.max(sine, circling * seconds) || 1);
    tilt.bending = Math.min(body.steadiness, base.steadiness) * curvature * seconds / 2;

    for (let index = 0; index < 2; index++) {
      const normal: Vec3 = vec.copy(shifts[index + 1].direction, leans[index].direction);
      leans[index].value = tilt.value * vec.dot(tilt.direction, normal);
    }
  }
}
