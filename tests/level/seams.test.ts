import assert from "node:assert/strict";
import * as THREE from "npm:three@0.187.0";
import { levels } from "../../mod.ts";
import { addLevelGeometry } from "../../rope/view/mod.ts";
import { assertNear, at, box, FAR, scene } from "../scene.ts";

/** Two meshes that meet at z = -20, each large enough to be built as several pieces. */
function tiles() {
  const geometry = new THREE.PlaneGeometry(10, 25, 20, 250).rotateX(-Math.PI / 2);
  return new THREE.Group().add(...[-7.5, -32.5].map((z) => new THREE.Mesh(geometry).translateZ(z)));
}

Deno.test("pawns and bodies cross the seams of a model's pieces without a bump", async () => {
  const load = (_, { physics, signal }) =>
    addLevelGeometry(physics, tiles(), { signal, friction: 0 });
  using game = await scene({ features: [levels({ load })], link: FAR, floor: false });
  const { host, clients: [walker] } = game;
  host.levels.on("populate", () => host.pawns.teleport(walker.pawns.own, at(-3, 0, 0)));
  host.levels.set("tiles");
  for (let tries = 0; !walker.levels.isEveryoneReady && tries < 2000; tries++) {
    game.run(1 / 60);
    await new Promise((resolve) => setTimeout(resolve));
  }
  assert.ok(host.levels.content.statics.length >= 6);

  const sliders = [box(1), { kind: "sphere", radius: 0.5 }].map((shape, index) =>
    host.bodies.spawn({ shape, position: at(3 * index, 0.5, 0), friction: 0 })
  );
  game.run(1);
  for (const body of sliders) host.bodies.setMotion(body, { linear: at(0, 0, -7) });
  walker.pawns.input({ move: { forward: 1 }, sprint: true });
  game.run(0.5);

  game.run(5, () => {
    const { position, velocity, mode } = walker.pawns.view(walker.pawns.own);
    assertNear(position.y, 0, 0.001);
    assertNear(velocity, at(0, 0, -7), 0.001);
    assert.equal(mode, "walking");
    for (const body of sliders) assertNear(host.bodies.pose(body).position.y, 0.5, 0.005);
  });

  for (const body of sliders) assert.ok(host.bodies.pose(body).position.z < -25);
  assert.equal(walker.pawns.stats().corrections, 0);

  host.levels.set(null);
  game.run(1);
  assert.equal(walker.physics.raycast(at(0, 1, 0), at(0, -1, 0)), null);
});
