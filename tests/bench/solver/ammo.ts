// ammo.js's soft rope, with 10 iterations. It runs only the scenes without obstacles.

import { vec } from "../../../common/mod.ts";
import { loadAmmo } from "../../../physics/ammo/load.ts";
import { GRAVITY, isFixed, massesOf, SEGMENTS, TICK } from "./scenes.ts";
import type { Scene, Simulation } from "./scenes.ts";

export async function ammo(scene: Scene): Promise<Simulation> {
  const Ammo = await loadAmmo();
  const configuration = new Ammo.btSoftBodyRigidBodyCollisionConfiguration();
  const world = new Ammo.btSoftRigidDynamicsWorld(
    new Ammo.btCollisionDispatcher(configuration),
    new Ammo.btDbvtBroadphase(),
    new Ammo.btSequentialImpulseConstraintSolver(),
    configuration,
    new Ammo.btDefaultSoftBodySolver(),
  );
  world.getWorldInfo().set_m_gravity(new Ammo.btVector3(0, -GRAVITY, 0));

  const helpers = new Ammo.btSoftBodyHelpers();
  const ropes = scene.ropes.map((rope) => {
    // Made straight, so that its links get the right length, and then bent to the scene's shape.
    const [start, end] = [new Ammo.btVector3(0, 0, 0), new Ammo.btVector3(rope.length, 0, 0)];
    const body = helpers.CreateRope(world.getWorldInfo(), start, end, SEGMENTS - 1, 0);
    massesOf(rope).forEach((mass, index) => {
      const { x, y, z } = rope.points[index], node = body.get_m_nodes().at(index);
      node.get_m_x().setValue(x, y, z);
      node.get_m_q().setValue(x, y, z);
      body.setMass(index, isFixed(rope, index) ? 0 : mass);
    });
    body.get_m_cfg().set_piterations(10);
    body.get_m_cfg().set_kDP((scene.damping ?? 0) * TICK);
    world.addSoftBody(body, 1, 0);
    body.setActivationState(4);
    return body;
  });

  return {
    step: () => void world.stepSimulation(TICK, 0),
    points: (rope) =>
      scene.ropes[rope].points.map((_, index) => {
        const position = ropes[rope].get_m_nodes().at(index).get_m_x();
        return vec.of(position.x(), position.y(), position.z());
      }),
  };
}
