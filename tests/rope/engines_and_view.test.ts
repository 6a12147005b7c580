import assert from "node:assert/strict";
import * as THREE from "npm:three@0.187.0";
import { ropes } from "../../mod.ts";
import { typescriptEngine, wasmEngine } from "../../rope/solver/mod.ts";
import { createRopeView } from "../../rope/view/mod.ts";
import { assertNear, at } from "../scene.ts";
import { assertSameEverywhere, drawn, hangCrate, ropeScene } from "./rope_scene.ts";

Deno.test("a client that is refused the kernel is told so, and with the TypeScript engine keeps up", async () => {
  const room = {};
  using game = await ropeScene({ clients: 0, room });
  const { host } = game, { crate, rope } = hangCrate(host);
  const line = host.ropes.spawn({ from: at(0, 1, 4), to: at(4, 1, 4), length: 5.5 });

  const { Instance } = WebAssembly;
  let refusals = 0;
  WebAssembly.Instance = function () {
    refusals++;
    throw new WebAssembly.CompileError("Refused by the page's policy.");
  };
  let client;
  try {
    await assert.rejects(game.join(), { code: "unavailable", message: /typescriptEngine/ });
    room.features = [ropes({ engines: [wasmEngine, typescriptEngine] })];
    client = await game.join();
  } finally {
    WebAssembly.Instance = Instance;
  }
  assert.equal(refusals, 2);

  host.ropes.applyImpulse(line, at(0, 2, 1), { at: 0.5 });
  game.run(1);
  const pieces = host.ropes.host.cut(rope, { at: 0.9 });
  game.run(0.4);
  assertNear(drawn(client, pieces[1]).at(-1).y, client.bodies.pose(crate).position.y + 0.25, 0.01);

  game.run(10);
  for (const id of [line, ...pieces]) assertSameEverywhere(game.rooms, id);
});

Deno.test("the three.js view draws a room's rope through a cut, and uploads nothing at rest", async () => {
  using game = await ropeScene();
  const [cutter] = game.clients, camera = new THREE.PerspectiveCamera();
  const view = createRopeView(cutter.ropes, { three: THREE });
  const { rope } = hangCrate(game.host);

  /** Of the corners of the triangles that have area. */
  function heights() {
    view.update(camera);
    return view.object.children.flatMap(
      ({ geometry: { index, attributes, drawRange }, position }) => {
        const found = [];
        for (let first = 0; first < drawRange.count; first += 3) {
          const corners = [0, 1, 2].map((corner) =>
            new THREE.Vector3().fromBufferAttribute(attributes.position, index.getX(first + corner))
          );
          if (new THREE.Triangle(...corners).getArea() === 0) continue;
          found.push(...corners.map(({ y }) => y + position.y));
        }
        return found;
      },
    );
  }
  const uploads = () =>
    view.object.children.map(({ geometry }) => geometry.attributes.position.version);

  game.run(4);
  assertNear(Math.min(...heights()), 1.25, 0.03);
  const before = uploads();
  game.run(1, () => view.update(camera));
  assert.deepEqual(uploads(), before);

  cutter.ropes.cut(rope, { at: 0.8 });
  game.run(2, () => assertNear(Math.max(...heights()), 5, 0.03));
  assert.ok(Math.min(...heights()) < 0.55);

  for (const piece of game.host.ropes.cutOf(rope).pieces) game.host.ropes.remove(piece);
  game.run(1);
  assert.deepEqual(heights(), []);
});
