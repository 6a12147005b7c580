// On the host: where the bodies that no joint can move will go in the coming tick. Those are the
// kinematic ones, and those that a feature has taken out of the simulation, as carrying does.

import { type BodyId, type Pose, pose, vec } from "../../../common/mod.ts";
import { TICK_SECONDS } from "../../../net/mod.ts";
import type { Bodies } from "../../bodies/api.ts";
import { motionBetween } from "../../motion.ts";
import type { Engine } from "../../world.ts";
import type { Course } from "../solver/mount.ts";

/** In m/s and rad/s. A body is in the hand at once, and what hangs from it follows at up to this. */
const CHASE_SPEED = 12, CHASE_SPIN = 8;
/** In metres. A hand that is further ahead than this has been teleported. */
const LONGEST_CHASE = 5;

export class Courses {
  readonly #held = new Map<BodyId, Course>();

  constructor(private readonly bodies: Bodies, private readonly engine: Engine) {}

  of(body: BodyId): Course {
    const held = this.#held.get(body);
    if (held) return held;
    const from = this.engine.pose(body, pose.identity());
    return { from, to: this.bodies.seam.destination(body) ?? from };
  }

  /** The bodies that are out of the simulation. */
  get held(): Iterable<BodyId> {
    return this.#held.keys();
  }

  /** Starts to follow a body that is out of the simulation. */
  hold(body: BodyId): void {
    if (!this.#held.has(body)) this.#held.set(body, this.of(body));
  }

  /** As a tick starts. `jumped` is told where a body was, if it has been put somewhere else. */
  startTick(jumped: (body: BodyId, from: Pose) => void): void {
    for (const [body, { to: from }] of this.#held) {
      const hand = this.bodies.get(body)?.suspended && this.bodies.seam.present(body);
      if (!hand) {
        this.#held.delete(body);
        if (this.bodies.get(body)) jumped(body, from);
      } else if (vec.distance(from.position, hand.position) > LONGEST_CHASE) {
        this.#held.set(body, { from: hand, to: hand });
        jumped(body, from);
      } else {
        const { linear, angular } = motionBetween(from, hand, TICK_SECONDS);
        const [moved, turned] = [CHASE_SPEED / vec.length(linear), CHASE_SPIN / vec.length(angular)]
          .map((share) => share < 1 ? pose.lerp(from, hand, share) : hand);
        this.#held.set(body, { from, to: { position: moved.position, rotation: turned.rotation } });
      }
    }
  }

  clear(): void {
    this.#held.clear();
  }
}
