// On a client that simulates some bodies ahead of the host: gives it the joints on those bodies.

import { type BodyId, type Pose, pose } from "../../common/mod.ts";
import type { Net } from "../../net/mod.ts";
import type { Bodies } from "../bodies/api.ts";
import { roomSolver } from "../constraints/room_solver.ts";
import type { PhysicsWorld } from "../world.ts";
import { JointConstraint } from "./solver/joint.ts";
import type { JointState } from "./state.ts";

export function predictJoints(
  net: Net,
  state: JointState,
  physics: PhysicsWorld,
  bodies: Bodies,
): void {
  /** The pairs that pass through each other. */
  let passing = new Map<string, [BodyId, BodyId]>();

  function setPassing(pairs: typeof passing): void {
    for (const [key, pair] of passing) {
      if (!pairs.has(key)) physics.engine.setColliding(...pair, true);
    }
    for (const pair of pairs.values()) physics.engine.setColliding(...pair, false);
    passing = pairs;
  }

  function courseOf(body: BodyId) {
    const at = bodies.seam.present(body) ?? pose.identity();
    return { from: at, to: at };
  }

  const place = (body: BodyId | null, { position: point }: Pose) => ({
    body: body !== null && bodies.seam.isSimulated(body) ? body : null,
    point,
  });

  roomSolver(net, physics, bodies).tabled.push((solver, simulated) => {
    const pairs: typeof passing = new Map();
    for (const joint of new Set(simulated.flatMap((body) => [...state.on(body)]))) {
      const row = state.rows.get(joint)!, { body, to } = row;
      const constraint = new JointConstraint(
        row,
        state.positions.sample(joint)?.value ?? 0,
        courseOf,
      );
      const places = [place(body, row.bodyFrame), place(to, row.toFrame)];
      solver.set(`joint ${joint}`, constraint, places, (nodes) => constraint.define(row, nodes));
      if (to !== null && !row.collide) {
        pairs.set(`${Math.min(body, to)} ${Math.max(body, to)}`, [body, to]);
      }
    }
    setPassing(pairs);
  });
  net.hook("resync", () => setPassing(new Map()));
}
