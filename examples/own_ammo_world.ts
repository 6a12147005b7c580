// A game that already runs ammo.js hands the kit its instance and its world. The room steps that
// world from then on, so the game stops calling `stepSimulation` itself.
//
//   deno run -A examples/own_ammo_world.ts

import start from "npm:ammojs-typed@1.1.0/wasm";
import { hostRoom, ropes } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";

const Ammo: typeof start = await start.call({});
const configuration = new Ammo.btDefaultCollisionConfiguration();
const world = new Ammo.btDiscreteDynamicsWorld(
  new Ammo.btCollisionDispatcher(configuration),
  new Ammo.btDbvtBroadphase(),
  new Ammo.btSequentialImpulseConstraintSolver(),
  configuration,
);
world.setGravity(new Ammo.btVector3(0, -9.81, 0));

// The game's own table, 1 m high. Bodies collide with it; pawns and ropes see only `addStatic`.
const top = new Ammo.btBoxShape(new Ammo.btVector3(2, 1, 2));
world.addRigidBody(
  new Ammo.btRigidBody(
    new Ammo.btRigidBodyConstructionInfo(0, new Ammo.btDefaultMotionState(), top),
  ),
);

const physics = await ammoPhysics({ ammo: Ammo, world });
const room = await hostRoom({ game: "own-world@1", physics, features: [ropes()] });

const ball = room.bodies.spawn({
  shape: { kind: "sphere", radius: 0.25 },
  position: { x: 0, y: 3, z: 0 },
});
const rope = room.ropes.spawn({ from: { x: 0, y: 6, z: 0 }, to: { body: ball } });

for (let frame = 0; frame < 240; frame++) {
  if (frame === 60) room.ropes.host.cut(rope, { at: 0.5 });
  room.update(frame * 1000 / 60);
}

// The raw body behind an id is the game's to read.
const height = physics.rawBody(ball).getWorldTransform().getOrigin().y();
console.log(`The ball fell onto the game's own table, and rests at ${height.toFixed(2)} m.`);

room.close();
physics.dispose();
