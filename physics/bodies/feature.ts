import { type BodyId, Emitter, type Pose, pose, readOptions, vec } from "../../common/mod.ts";
import { defineFeature, type Feature, type Namespaces, TICK_SECONDS } from "../../net/mod.ts";
import { engineOf } from "../engine/engine_of.ts";
import { type PhysicsFeature, physicsFeature } from "../feature.ts";
import { motionBetween, stillness } from "../motion.ts";
import type { Bodies, BodiesOptions, BodyEvents, Tether } from "./api.ts";
import { BodyMirror } from "./mirror.ts";
import { bodiesRules, MAX_SPEED } from "./settings.ts";
import { BodySimulation } from "./simulation.ts";
import { declareBodies } from "./state.ts";

/** What `bodies()` returns. */
export type BodiesFeature = Feature<"bodies", Bodies, Namespaces<[PhysicsFeature]>>;

/** Ticks over which a client judges a body's motion. */
const MOTION_WINDOW = 3;

/** Rigid bodies, as `room.bodies`. Other features bring it; list it only to change its settings. */
export function bodies(options?: BodiesOptions): BodiesFeature {
  const settings = readOptions("bodies()", bodiesRules, options);

  return defineFeature({
    name: "bodies",
    version: 2,
    needs: [physicsFeature()],
    settings,

    setup(net, { physics }): Bodies {
      const state = declareBodies(net), { rows, poses } = state;
      const engine = engineOf(physics), mirror = new BodyMirror(net, physics, engine, state);
      const simulation = new BodySimulation(net, engine, state, settings.fallLimit);
      const painters: ((body: BodyId, usual: Pose) => Pose | undefined)[] = [];
      const locators: Parameters<Bodies["seam"]["locateWith"]>[0][] = [];
      const tetherLists: ((body: BodyId) => readonly Tether[])[] = [];

      const events = new Emitter<BodyEvents>(net.log, ["spawned", "removed", "fell-out"]);
      rows.on("added", ({ id, row }) => events.emit("spawned", { body: id, info: row }));
      rows.on("removed", ({ id, row }) => events.emit("removed", { body: id, info: row }));
      state.fellOut.on((event) => events.emit("fell-out", event));

      return {
        on: events.on,
        ids: () => rows.ids(),
        get: (body) => rows.get(body),
        isResting: (body) =>
          rows.get(body)?.suspended === false &&
          (net.isHost
            ? simulation.isSettled(body)
            : poses.sample(body, net.tick)?.resting === true),

        pose(body, out) {
          let drawn = rows.has(body) ? poses.drawn(body) : undefined;
          if (!drawn) return undefined;
          drawn = mirror.foresight?.drawn(body, drawn) ?? drawn;
          for (const paint of painters) drawn = paint(body, drawn) ?? drawn;
          return pose.copy(drawn, out);
        },

        motion(body) {
          const row = rows.get(body);
          if (!row) return undefined;
          if (row.suspended) {
            const linear = locators.map((locate) => locate(body)?.velocity).find(Boolean);
            return { ...stillness(), ...linear && { linear: { ...linear } } };
          }
          if (mirror.isSimulated(body)) return engine.motion(body, stillness());

          // Early in the host's tick, that tick's pose is not written yet.
          const isWritten = !net.isHost || poses.sample(body)!.tick >= net.tick;
          const now = isWritten ? net.tick : net.tick - 1;
          const then = now - MOTION_WINDOW;
          const isUnbroken =
            poses.sample(body, then)?.generation === poses.sample(body, now)?.generation;
          const from = poses.at(body, then), to = poses.at(body, now);
          return from && to && isUnbroken
            ? motionBetween(from, to, MOTION_WINDOW * TICK_SECONDS)
            : stillness();
        },

        spawn: (options) => simulation.spawn(options),
        remove: (body) => simulation.remove(body),
        move: (body, to) => simulation.move(body, to),
        teleport: (body, to) => simulation.teleport(body, to),
        setMotion: (body, motion) => simulation.setMotion(body, motion),
        applyImpulse: (body, impulse, point) => simulation.applyImpulse(body, impulse, point),
        setMass: (body, mass) => simulation.setMass(body, mass),

        seam: {
          fallLimit: settings.fallLimit,
          poseAt: (body, tick) => rows.has(body) ? mirror.poseAt(body, tick) : undefined,
          present(body) {
            if (!rows.has(body)) return undefined;
            for (const locate of locators) {
              const located = locate(body);
              if (located) return located;
            }
            return net.isHost || mirror.isSimulated(body)
              ? poses.sample(body) && engine.pose(body, pose.identity())
              : poses.at(body, net.tick);
          },
          generation: (body) => poses.sample(body)?.generation,
          seenAt: (...view) => mirror.seenAt(...view),
          suspend: (body) => simulation.suspend(body),
          resume: (body, at, motion) => simulation.resume(body, at, motion),
          watch(notice) {
            poses.watch(notice);
            rows.mirror((body) => notice(body, net.tick));
          },
          drawWith: (draw) => void painters.push(draw),
          locateWith: (locate) => void locators.push(locate),
          tetherWith: (list) => void tetherLists.push(list),
          tethers: (body) => tetherLists.flatMap((list) => list(body)),
          hook: (name, hook) => void simulation.hooks[name].push(hook),
          foreseeWith: (foresight) => void (mirror.foresight = foresight),
          simulate: (bodies) => mirror.simulate(bodies),
          isSimulated: (body) => mirror.isSimulated(body),
          impel(body, impulse, point) {
            if (!mirror.isSimulated(body)) return;
            engine.applyImpulse(body, vec.limit(impulse, MAX_SPEED * rows.get(body)!.mass), point);
          },
          substep: (substepper) => simulation.substep(substepper),
          solveWith: (solver) => simulation.solveWith(solver),
          destination: (body) => simulation.destinationOf(body),
        },
      };
    },
  });
}
