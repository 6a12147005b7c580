// Rapier's soft rope: stiff edges, no bending and no collider, at its default iterations. It runs
// only the scenes without obstacles.

import Rapier from "npm:@dimforge/rapier3d-compat@0.21.0";
import { vec } from "../../../common/mod.ts";
import { GRAVITY, massesOf, type Scene, SEGMENTS, type Simulation, TICK } from "./scenes.ts";

export async function rapier(scene: Scene): Promise<Simulation> {
  await Rapier.init();
  const world = new Rapier.World(vec.of(0, -GRAVITY, 0));
  world.timestep = TICK;

  const ropes = scene.ropes.map((rope) => {
    const [anchor] = rope.points;
    const straight = vec.add(anchor, vec.of(rope.length, 0, 0));
    const body = world.createSoftBody(
      Rapier.SoftBodyDesc.rope(anchor, straight, SEGMENTS + 1)
        .setMasses(massesOf(rope))
        .setPinnedParticles(rope.isFixedAtBothEnds ? [0, SEGMENTS] : [0])
        .setBendEdges([])
        .setSoftness(10_000, 1)
        .setNoSurfaceCollider()
        .setLinearDamping(scene.damping ?? 0)
        .setCanSleep(false),
    );
    rope.points.forEach((point, index) => body.setParticlePosition(index, point));
    return body;
  });

  return {
    step: () => world.step(),
    points: (rope) =>
      scene.ropes[rope].points.map((_, index) => ropes[rope].particlePosition(index)),
  };
}
