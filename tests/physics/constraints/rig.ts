import { type BodyId, pose, vec, type Vec3 } from "../../../common/mod.ts";
import { ammoPhysics } from "../../../physics/ammo/mod.ts";
import {
  type BodyMode,
  ConstraintSolver,
  lengthAt,
  massesOf,
  setLength,
} from "../../../physics/mod.ts";
import { readLink } from "../../../rope/load/links.ts";
import { PLAIN } from "../scene.ts";

export const TICK = 1 / 60;

/** Real ammo.js with a constraint solver, stepped as a room steps them. */
export async function createRig({ mask = 0x7fff } = {}) {
  const physics = await ammoPhysics();
  const { engine } = physics;
  const bodies = new Map<BodyId, { mode: BodyMode; mass: number }>();
  const solver = new ConstraintSolver(massesOf(physics), physics.gravity, (id) => bodies.get(id));
  const links = {
    set: (key, link) => setLength(solver, key, readLink(link)),
    remove: (key) => solver.remove(key),
    tension: (key) => lengthAt(solver, key)?.tension ?? 0,
    overreach: (key) => lengthAt(solver, key)?.overreach ?? 0,
    substepsWanted: (tick = TICK) => solver.startTick(tick),
  };

  function box(mass: number, position: Vec3, size = vec.of(0.5, 0.5, 0.5), mode = "dynamic") {
    const id = bodies.size + 1 as BodyId;
    const shape = { kind: "box", size } as const;
    const definition = { ...PLAIN, shape, mass, friction: 0.8, mask };
    engine.addBody(id, definition, { ...pose.identity(), position }, mode as BodyMode);
    bodies.set(id, { mode: mode as BodyMode, mass });
    return id;
  }

  function run(seconds: number, beforeTick?: (time: number) => void, tick = TICK) {
    for (let done = 0; done < Math.round(seconds / tick); done++) {
      beforeTick?.(done * tick);
      const substeps = links.substepsWanted(tick);
      for (let substep = 0; substep < substeps; substep++) {
        solver.solve(tick / substeps);
        engine.step(tick / substeps);
        solver.endStep(tick / substeps);
      }
    }
  }

  return {
    physics,
    engine,
    bodies,
    links,
    box,
    run,

    /** Hangs a body by its centre from (0, 10, 0). */
    hang(body: BodyId, length: number, more = {}) {
      const from = { point: vec.of(0, 10, 0) };
      links.set(0, { from, to: { body, point: vec.ZERO }, length, ...more });
    },

    /** A 2 m plank at a height of 5 m, on links 0 to 3. */
    plank(mass: number) {
      const body = box(mass, vec.of(0, 5, 0), vec.of(2, 0.1, 1));
      [[-1, -0.5], [1, -0.5], [-1, 0.5], [1, 0.5]].forEach(([x, z], key) => {
        const to = { body, point: vec.of(x, 0, z) };
        links.set(key, { from: { point: vec.of(x, 8, z) }, to, length: 3 });
      });
      return body;
    },

    /** Planks of 10 kg at a height of 5 m, each tied to the next by two links. */
    bridge(count: number) {
      const planks = Array.from(
        { length: count },
        (_, index) => box(10, vec.of(index * 0.6, 5, 0), vec.of(0.5, 0.08, 1.4)),
      );
      for (let gap = 0; gap <= count; gap++) {
        [-0.6, 0.6].forEach((z, side) => {
          const end = (index: number, x: number) =>
            planks[index]
              ? { body: planks[index], point: vec.of(x, 0, z) }
              : { point: vec.of(index * 0.6 + x, 5, z) };
          links.set(gap * 2 + side, {
            from: end(gap - 1, 0.25),
            to: end(gap, -0.25),
            length: 0.11,
          });
        });
      }
      return planks;
    },

    floor() {
      const shape = { kind: "box", size: vec.of(100, 1, 100) } as const;
      physics.addStatic({ shape, position: vec.of(0, -0.5, 0) });
    },

    at: (id: BodyId) => engine.pose(id, pose.identity()).position,
    speed: (id: BodyId) =>
      vec.length(engine.motion(id, { linear: vec.of(), angular: vec.of() }).linear),
    [Symbol.dispose]: () => physics.dispose(),
  };
}

export function near(actual: number, expected: number, tolerance: number) {
  if (Math.abs(actual - expected) <= tolerance) return;
  throw new Error(`${actual} is not within ${tolerance} of ${expected}`);
}
