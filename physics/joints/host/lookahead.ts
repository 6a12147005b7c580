// On the host: warns jointed things of the blows that they are about to take.
//
// The engine's contacts know nothing of joints. In one step they stop a wheel and leave its cart
// falling, or knock a door off its hinge, by as far as that step is long. An island that sleeps or
// touches nothing lets the engine take a whole tick in one step, so it must hear of a blow beforehand.

import { type BodyId, pose, vec } from "../../../common/mod.ts";
import { TICK_SECONDS } from "../../../net/mod.ts";
import type { Bodies } from "../../bodies/api.ts";
import type { Island } from "../../constraints/island.ts";
import { engineOf } from "../../engine/engine_of.ts";
import { stillness } from "../../motion.ts";
import { partsOf } from "../../shapes/parts.ts";
import type { PhysicsWorld } from "../../world.ts";
import { compose } from "../geometry.ts";

/** In m/s: a slower blow opens no joint by more than 2 cm. */
const LEAST_BLOW = 1.2;
/** In seconds. */
const HORIZON = 2 * TICK_SECONDS;

export class Lookahead {
  readonly #pose = pose.identity();
  readonly #motion = stillness();

  constructor(private readonly physics: PhysicsWorld, private readonly bodies: Bodies) {}

  /** Sweeps each fast body a little way ahead, to see if it strikes one of these islands or is struck. */
  warn(islands: readonly Island[]): void {
    const { engine } = this.physics;
    let islandOf: Map<BodyId, Island> | undefined;

    for (const body of engineOf(this.physics).awakeBodies()) {
      const { linear } = engine.motion(body, this.#motion);
      if (vec.length(linear) < LEAST_BLOW) continue;

      const members = islandOf ??= membersOf(islands), own = members.get(body);
      const at = engine.pose(body, this.#pose), travel = vec.scale(linear, HORIZON);
      const { shape, mask, mass } = this.bodies.get(body)!;
      const isOther = (other: BodyId) =>
        other !== body && (own ? members.get(other) !== own : members.has(other));
      const filter = { mask, statics: own !== undefined, bodies: isOther };

      for (const part of partsOf(shape)) {
        const { position, rotation } = compose(at, part);
        const hit = this.physics.sweep(part.shape, position, vec.add(position, travel), {
          ...filter,
          rotation,
        });
        if (!hit) continue;

        const velocity = hit.body === null ? vec.ZERO : engine.motion(hit.body, stillness()).linear;
        const speed = vec.dot(vec.subtract(velocity, linear), hit.normal);
        if (speed < LEAST_BLOW) continue;
        const struck = hit.body === null ? undefined : this.bodies.get(hit.body)!;
        own?.expectBlow(speed, mass, struck && !struck.kinematic ? struck.mass : Infinity);
        if (struck) members.get(hit.body!)?.expectBlow(speed, struck.mass, mass);
      }
    }
  }
}

function membersOf(islands: readonly Island[]): Map<BodyId, Island> {
  const members = new Map<BodyId, Island>();
  for (const island of islands) {
    if (!island.constraints.some(({ isJoint }) => isJoint)) continue;
    for (const { id } of island.bodies) members.set(id, island);
  }
  return members;
}
