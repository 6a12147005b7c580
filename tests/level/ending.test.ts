import assert from "node:assert/strict";
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { carry, interactables, levels, triggers, ziplines } from "../../mod.ts";
import { at, box, FAR, record, scene, testBothSides } from "../scene.ts";

/** 2,048 triangles, level at y = 0. */
function ground() {
  const positions = [];
  for (let x = -32; x < 32; x += 2) {
    for (let z = -32; z < 32; z += 2) {
      for (const [dx, dz] of [[0, 0], [0, 2], [2, 0], [2, 0], [0, 2], [2, 2]]) {
        positions.push(x + dx, 0, z + dz);
      }
    }
  }
  return { kind: "mesh", positions };
}

/** A game whose every level has one of everything. */
async function furnished() {
  const load = (_, { physics }) => void physics.addStatic({ shape: ground() });
  const game = await scene({
    features: [levels({ load }), ziplines(), carry(), interactables(), triggers()],
    link: FAR,
    floor: false,
  });

  const { host } = game;
  host.levels.on("populate", () => {
    for (const pawn of host.pawns.ids()) host.pawns.teleport(pawn, at());
    game.line = host.ropes.spawn({ preset: "zipline", from: at(0, 2.8, 0), to: at(0, 2.8, -30) });
    game.parcel = host.carry.spawn({ shape: box(0.3), mass: 2, position: at(1, 0.15, 0) });
    const body = host.bodies.spawn({ shape: box(1), position: at(8, 2, 0) });
    host.ropes.spawn({ from: at(9, 6, 0), to: { body } });
    host.interactables.spawn({ position: at(-2, 1, 0) });
    host.triggers.spawn({ shape: box(80), position: at() });
    host.pawns.spawn({ position: at(-5, 0, 0) });
  });
  return game;
}

testBothSides("a change of level ends a ride and a hold, and removes everything", async (pick) => {
  using game = await furnished();
  const { host } = game, rider = pick(game), bearer = game.rooms.find((room) => room !== rider);
  host.levels.set("first");
  game.run(1.5);
  rider.ziplines.mount(game.line);
  bearer.carry.grab(game.parcel);
  game.run(1);
  const heard = game.rooms.map((room) =>
    record(room, ["ziplines.dismounted", "carry.released", "levels.changed"])
  );

  host.levels.set(null);
  game.run(1);

  for (const events of heard) {
    assert.deepEqual(events.toSorted(), [
      "changed",
      "dismounted: anchor-lost",
      "released: object-lost",
    ]);
  }
  for (const room of game.rooms) {
    const counts = ["ropes", "bodies", "carry", "interactables", "triggers", "pawns"]
      .map((name) => [...room[name].ids()].length);
    assert.deepEqual(counts, [0, 0, 0, 0, 0, 2]);
    assert.equal(room.carry.speedFactor(), 1);
  }
});

Deno.test("a carried body is still noticed by a trigger", async () => {
  using game = await furnished();
  game.host.levels.set("first");
  game.run(1.5);
  const heard = record(game.host, ["triggers.left"]);
  game.clients[0].carry.grab(game.parcel);
  game.run(1);

  assert.equal(game.host.carry.get(game.parcel).phase, "held");
  assert.deepEqual(heard, []);
});

Deno.test("fifty level changes leave the heap and the wasm memory flat", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  using game = await furnished();

  async function measureAfter(changes) {
    for (let change = 0; change < changes; change++) {
      game.host.levels.set(`level ${change % 2}`);
      game.run(1);
      assert.equal(game.clients[0].levels.isEveryoneReady, true);
    }
    game.host.levels.set(null);
    game.run(1);
    await new Promise((resolve) => setTimeout(resolve));
    collect();

    const { used_heap_size: heap, external_memory: external } = getHeapStatistics();
    return { heap, external, wasm: game.rooms.map((room) => room.physics.memoryInUse()) };
  }

  // The first changes grow pools and compile code.
  const before = await measureAfter(30), after = await measureAfter(50);
  assert.deepEqual(after.wasm, before.wasm);
  // Fifty levels' triangles alone would be over 3 MB on each peer.
  assert.ok(
    after.heap - before.heap < 500_000,
    `the heap grew by ${after.heap - before.heap} bytes`,
  );
  assert.ok(after.external - before.external < 100_000);
});
