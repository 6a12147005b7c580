// ammo.js alone: the yard's crates and ropes in one Bullet world, with its own soft ropes at 10
// iterations, kicked as in the yard.

import { loadAmmo } from "../../../physics/ammo/load.ts";
import { at } from "../../scene.ts";
import { CRATE, crateKick, kicker, layOut, ROPE } from "../yard.ts";

const ISLAND_SLEEPING = 2;

/**
 * Returns what steps it once and gives the milliseconds taken. Bullet never lets a soft body sleep
 * by itself; with `forcesSleep`, the ropes that are not kicked are switched off by hand.
 */
export async function ammoYard(seed, forcesSleep) {
  const Ammo = await loadAmmo(), layout = layOut();
  const vector = ({ x, y, z }) => new Ammo.btVector3(x, y, z);
  const configuration = new Ammo.btSoftBodyRigidBodyCollisionConfiguration();
  const world = new Ammo.btSoftRigidDynamicsWorld(
    new Ammo.btCollisionDispatcher(configuration),
    new Ammo.btDbvtBroadphase(),
    new Ammo.btSequentialImpulseConstraintSolver(),
    configuration,
    new Ammo.btDefaultSoftBodySolver(),
  );
  world.setGravity(vector(at(0, -9.81)));
  world.getWorldInfo().set_m_gravity(vector(at(0, -9.81)));

  function addBox({ x, y, z }, position, mass, friction) {
    const shape = new Ammo.btBoxShape(vector(at(x / 2, y / 2, z / 2)));
    const inertia = vector(at()), transform = new Ammo.btTransform();
    if (mass > 0) shape.calculateLocalInertia(mass, inertia);
    transform.setIdentity();
    transform.setOrigin(vector(position));

    const state = new Ammo.btDefaultMotionState(transform);
    const body = new Ammo.btRigidBody(
      new Ammo.btRigidBodyConstructionInfo(mass, state, shape, inertia),
    );
    body.setFriction(friction);
    world.addRigidBody(body);
    return body;
  }

  const helpers = new Ammo.btSoftBodyHelpers();
  /** `pins` has a bit for each end that is fixed. */
  function addRope(from, to, pins, isAwake) {
    const rope = helpers.CreateRope(
      world.getWorldInfo(),
      vector(from),
      vector(to),
      ROPE.segments - 1,
      pins,
    );
    rope.setTotalMass(ROPE.mass, false);
    rope.get_m_cfg().set_piterations(10);
    world.addSoftBody(rope, 1, -1);
    if (forcesSleep && !isAwake) rope.forceActivationState(ISLAND_SLEEPING);
    return rope;
  }

  addBox(at(400, 1, 400), at(0, -0.5), 0, 0.8);
  const crates = layout.crates.map(({ position }) =>
    addBox(CRATE.shape.size, position, CRATE.mass, 0.6)
  );
  const ropes = layout.ropes.map(({ position, isKicked }) =>
    addRope(position, { ...position, y: position.y - ROPE.length }, 1, isKicked)
  );
  for (const { from, to } of layout.lines) addRope(from, to, 3, true);

  const kickCrates = kicker(layout.crates, seed, (index, velocity, random) => {
    const origin = crates[index].getWorldTransform().getOrigin();
    const position = at(origin.x(), origin.y(), origin.z());
    const { impulse, arm } = crateKick(layout.crates[index].position, position, velocity, random);
    crates[index].activate();
    crates[index].applyImpulse(vector(impulse), vector(arm));
  });
  const kickRopes = kicker(layout.ropes, seed + 1, (index, { x, y, z }) => {
    const nodes = ropes[index].get_m_nodes();
    for (let node = 1; node < nodes.size(); node++) nodes.at(node).get_m_v().setValue(x, y, z);
  });

  return () => {
    kickCrates();
    kickRopes();
    const start = performance.now();
    world.stepSimulation(1 / 60, 0);
    return performance.now() - start;
  };
}
