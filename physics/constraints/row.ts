import { vec, type Vec3 } from "../../common/mod.ts";
import { addScaled, cross, mask } from "../in_place.ts";
import type { Node } from "./node.ts";
import type { TiedBody } from "./tied_body.ts";

/** What an impulse of 1 N·s in a row gives one body. */
class Term {
  body!: TiedBody;
  /** The impulse, the angular impulse, and the spin that follows from it. */
  readonly linear = vec.of();
  readonly angular = vec.of();
  readonly spin = vec.of();
}

const lever = /* @__PURE__ */ vec.of();

/**
 * One unknown impulse λ in an island's equations, with its Jacobian J. The row is met when
 * `demand − (J·M⁻¹·Jᵀ·λ) − softness·λ`, its *shortfall*, is zero, or λ is at a bound.
 */
export class Row {
  /** In m/s. */
  demand = 0;
  softness = 0;
  /** In N·s. */
  least = 0;
  most = Infinity;
  /** A motor asks for a shortfall of `−speed`, in m/s, with an impulse of at most `stall`. */
  speed = 0;
  stall = 0;

  /** A guess before the solve, and the answer after. */
  impulse = 0;
  shortfall = 0;

  readonly #terms: Term[] = [];
  #count = 0;
  /** How fast the nodes that no pull moves are going the way that they are pulled, in m/s. */
  #drift = 0;

  clear(): void {
    this.#count = this.#drift = 0;
  }

  /** Has the row pull a node along `direction · sign`. */
  add(node: Node, direction: Vec3, sign: number): void {
    const body = node.load;
    if (!body) return void (this.#drift += sign * vec.dot(direction, node.velocity));

    const term = this.#termOf(body) ?? this.#newTerm(body);
    cross(node.arm, direction, lever);
    addScaled(term.linear, direction, sign);
    addScaled(term.angular, lever, sign);
  }

  /** Has the row turn a node's body about `axis · sign`. `spin` is that body's, if it is no load. */
  addTurn(node: Node, axis: Vec3, sign: number, spin: Vec3): void {
    const body = node.load;
    if (!body) return void (this.#drift += sign * vec.dot(axis, spin));
    addScaled((this.#termOf(body) ?? this.#newTerm(body)).angular, axis, sign);
  }

  /** Call once the bodies have predicted, and before `coupling` or `apply`. */
  weigh(): void {
    for (let i = 0; i < this.#count; i++) {
      const { body, linear, angular, spin } = this.#terms[i];
      // A locked axis takes its share of the impulse, and nothing comes of it.
      mask(linear, body.carriage.freedom.linear);
      mask(angular, body.carriage.freedom.angular);
      body.spinFrom(angular, spin);
    }
  }

  /** J·v: how fast its nodes go the way that it pulls, in m/s. */
  approach(): number {
    let speed = this.#drift;
    for (let i = 0; i < this.#count; i++) {
      const { body: { motion }, linear, angular } = this.#terms[i];
      speed += vec.dot(linear, motion.linear) + vec.dot(angular, motion.angular);
    }
    return speed;
  }

  /** What an impulse of 1 N·s in `other` adds to this row's `approach`. */
  coupling(other: Row): number {
    let sum = 0;
    for (let i = 0; i < this.#count; i++) {
      const { body, linear, angular } = this.#terms[i], shared = other.#termOf(body);
      if (!shared) continue;
      // Spelt out, since each entry of an island's matrix comes here.
      const { linear: push, spin } = shared;
      sum += body.inverseMass * (linear.x * push.x + linear.y * push.y + linear.z * push.z) +
        (angular.x * spin.x + angular.y * spin.y + angular.z * spin.z);
    }
    return sum;
  }

  /** Tells its bodies which way it draws them. */
  markDrawn(): void {
    for (let i = 0; i < this.#count; i++) {
      addScaled(this.#terms[i].body.drawn, this.#terms[i].linear, 1);
    }
  }

  apply(): void {
    const { impulse } = this;
    for (let i = 0; i < this.#count && impulse !== 0; i++) {
      const { body, linear, spin } = this.#terms[i];
      addScaled(body.motion.linear, linear, impulse * body.inverseMass);
      addScaled(body.motion.angular, spin, impulse);
      body.pulled = true;
    }
  }

  #termOf(body: TiedBody): Term | undefined {
    for (let i = 0; i < this.#count; i++) if (this.#terms[i].body === body) return this.#terms[i];
  }

  #newTerm(body: TiedBody): Term {
    const term = this.#terms[this.#count++] ??= new Term();
    term.body = body;
    vec.copy(vec.ZERO, term.linear);
    vec.copy(vec.ZERO, term.angular);
    return term;
  }
}
