import { Emitter, type Pose, readOptions } from "../../common/mod.ts";
import { defineFeature, type Feature, type Namespaces } from "../../net/mod.ts";
import { bodies, type BodiesFeature } from "../bodies/feature.ts";
import type { JointEvents, JointId, JointKind, Joints } from "./api.ts";
import { offsetOf, tiltOf, twistOf } from "./geometry.ts";
import { filterCollisions } from "./host/collisions.ts";
import { JointCommands } from "./host/commands.ts";
import { JointSimulation } from "./host/simulation.ts";
import { predictJoints } from "./prediction.ts";
import { declareJoints } from "./state.ts";
import { listTethers } from "./tethers.ts";

/** What `joints()` returns. */
export type JointsFeature = Feature<"joints", Joints, Namespaces<[BodiesFeature]>>;

/** Hinges, sliders, ball joints and fixed joints between bodies, as `room.joints`. */
export function joints(options?: Record<string, never>): JointsFeature {
  readOptions("joints()", {}, options);

  return defineFeature({
    name: "joints",
    version: 1,
    needs: [bodies()],

    setup(net, { physics, bodies }): Joints {
      const state = declareJoints(net, bodies), { rows, positions } = state;
      const simulation = new JointSimulation(net, state, physics, bodies);
      const commands = new JointCommands(net, state, bodies, simulation);
      // First, so that a new host undoes its predictions before it sets its own pairs.
      predictJoints(net, state, physics, bodies);
      filterCollisions(net, state, physics.engine);
      bodies.seam.tetherWith(listTethers(state, bodies));

      const events = new Emitter<JointEvents>(net.log, ["spawned", "removed", "broke"]);
      rows.on("added", ({ id, row }) => events.emit("spawned", { joint: id, info: row }));
      rows.on("removed", ({ id, row }) => events.emit("removed", { joint: id, info: row }));
      state.broke.on((event) => events.emit("broke", event));

      const positionOf = (joint: JointId, kind: JointKind) =>
        rows.get(joint)?.kind === kind ? positions.drawn(joint) ?? 0 : undefined;

      function ballOffset(joint: JointId): Pose | undefined {
        const row = rows.get(joint);
        if (row?.kind !== "ball") return undefined;
        const body = bodies.pose(row.body), to = row.to === null ? null : bodies.pose(row.to);
        return body && to !== undefined ? offsetOf(row, body, to) : undefined;
      }

      return {
        on: events.on,
        ids: () => rows.ids(),
        of: (body) => [...state.on(body)],
        get: (joint) => rows.get(joint),
        angle(joint) {
          const offset = ballOffset(joint);
          return offset ? twistOf(offset.rotation) : positionOf(joint, "hinge");
        },
        travel: (joint) => positionOf(joint, "slider"),
        tilt(joint) {
          const offset = ballOffset(joint);
          return offset && tiltOf(offset.rotation);
        },

        spawn: (options) => commands.spawn(options),
        remove: (joint) => commands.remove(joint),
        set: (joint, settings) => commands.set(joint, settings),
        load: (joint) => commands.load(joint),
      };
    },
  });
}
