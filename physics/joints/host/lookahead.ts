// On the host: warns jointed things of the blows that they are about to take.
//
// The engine's contacts know nothing of joints. In one step they stop a wheel and leave its cart
// falling, or knock a door off its hinge, by as far as that step is long. An island that sleeps or
// touches nothing lets the engine take a whole tick in one step, so it must hear of a blow beforehand.

import { type BodyId, pose, vec, type Vec3 } from "../../../common/mod.ts";
import { TICK_SECONDS } from "../../../net/mod.ts";
import type { Bodies } from "../../bodies/api.ts";
import type { Island } from "../../constraints/island.ts";
import type { WorldEngine } from "../../engine/engine.ts";
import { engineOf } from "../../engine/engine_of.ts";
import { stillness } from "../../motion.ts";
import { partsOf } from "../../shapes/parts.ts";
import type { PhysicsWorld } from "../../world.ts";
import { compose } from "../geometry.ts";
import { across, type JointState } from "../state.ts";

/** In m/s: a slower blow opens no joint by more than 2 cm. */
const LEAST_BLOW = 1.2;
/** In seconds. */
const HORIZON = 2 * TICK_SECONDS;

export class Lookahead {
  readonly #engine: WorldEngine;
  readonly #motion = stillness();

  constructor(
    private readonly state: JointState,
    private readonly physics: PhysicsWorld,
    private readonly bodies: Bodies,
  ) {
    this.#engine = engineOf(physics);
  }

  /** Looks a little way ahead of each fast body, for a blow that one of these islands will take. */
  warn(islands: readonly Island[]): void {
    let members: Map<BodyId, Island> | undefined;
    for (const body of this.#engine.awakeBodies()) {
      const { linear } = this.#engine.motion(body, this.#motion);
      if (vec.length(linear) < LEAST_BLOW) continue;

      members ??= membersOf(islands);
      this.#sweep(body, linear, members);
      if (members.has(body)) this.#watchOwnParts(body, linear, members);
    }
  }

  #sweep(body: BodyId, velocity: Vec3, members: ReadonlyMap<BodyId, Island>): void {
    const own = members.get(body), { shape, mask, mass } = this.bodies.get(body)!;
    const at = this.#engine.pose(body, pose.identity()), travel = vec.scale(velocity, HORIZON);
    const isOther = (other: BodyId) => own ? members.get(other) !== own : members.has(other);
    const filter = { mask, statics: own !== undefined, bodies: isOther };

    for (const part of partsOf(shape)) {
      const { position, rotation } = compose(at, part), end = vec.add(position, travel);
      const hit = this.physics.sweep(part.shape, position, end, { ...filter, rotation });
      const speed = hit
        ? vec.dot(vec.subtract(this.#velocityOf(hit.body), velocity), hit.normal)
        : 0;
      if (!hit || speed < LEAST_BLOW) continue;

      const struck = hit.body === null ? undefined : this.bodies.get(hit.body)!;
      own?.expectBlow(speed, mass, struck && !struck.kinematic ? struck.mass : Infinity);
      if (struck) members.get(hit.body!)?.expectBlow(speed, struck.mass, mass);
    }
  }

  /** Limbs are too close together, and turn too much, for a sweep to tell. Nearness must do. */
  #watchOwnParts(body: BodyId, velocity: Vec3, members: ReadonlyMap<BodyId, Island>): void {
    const own = members.get(body)!, { mask, mass } = this.bodies.get(body)!;
    const mayStrike = (other: BodyId) =>
      other !== body && members.get(other) === own && !this.#passesThrough(body, other) &&
      vec.distance(this.#velocityOf(other), velocity) >= LEAST_BLOW;

    const { bounds } = this.#engine.body(body).solid, travel = vec.scale(velocity, HORIZON);
    const near = this.#engine.scene.near(bounds, travel, {
      mask,
      statics: false,
      bodies: mayStrike,
    });
    if (near.length > 0) own.expectBlow(LEAST_BLOW, mass, mass);
  }

  #passesThrough(body: BodyId, other: BodyId): boolean {
    return [...this.state.on(body)].some((joint) => {
      const row = this.state.rows.get(joint)!;
      return !row.collide && across(row, body) === other;
    });
  }

  #velocityOf(body: BodyId | null): Vec3 {
    return body === null ? vec.ZERO : this.#engine.motion(body, stillness()).linear;
  }
}

function membersOf(islands: readonly Island[]): Map<BodyId, Island> {
  const members = new Map<BodyId, Island>();
  for (const island of islands) {
    if (!island.isJointed) continue;
    for (const { id } of island.bodies) members.set(id, island);
  }
  return members;
}
