import { vec } from "../../../common/mod.ts";
import { createRopeWorld, type RopeHandle, type RopeWorld } from "../../../rope/solver/mod.ts";
import { FRICTION, ROPE_MASS, ROPE_RADIUS, type Scene, type Simulation, TICK } from "./scenes.ts";

export async function ropekit(
  scene: Scene,
): Promise<Simulation & { world: RopeWorld; ropes: RopeHandle[] }> {
  const world = await createRopeWorld();
  for (const { position, ...form } of scene.obstacles ?? []) {
    const shape = "size" in form
      ? { kind: "box" as const, ...form }
      : { kind: "sphere" as const, ...form };
    world.addCollider({ shape, position, friction: FRICTION });
  }

  const ropes = scene.ropes.map((rope) =>
    world.add({
      points: rope.points.flatMap(({ x, y, z }) => [x, y, z]),
      length: rope.length,
      mass: ROPE_MASS,
      radius: ROPE_RADIUS,
      friction: FRICTION,
      damping: scene.damping,
      endMass: rope.endMass,
      pinned: rope.isFixedAtBothEnds ? "both" : "from",
    })
  );

  return {
    world,
    ropes,
    step() {
      // No peer's ropes sleep, so ours may not either.
      for (const rope of ropes) world.wake(rope);
      world.step(TICK);
    },
    points(rope) {
      const out = new Float64Array(771);
      const length = world.points(ropes[rope], out);
      return Array.from(
        { length },
        (_, index) => vec.of(...out.subarray(index * 3, index * 3 + 3)),
      );
    },
  };
}
