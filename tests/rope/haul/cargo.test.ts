import assert from "node:assert/strict";
import { assertNear, at, box, record, testBothSides } from "../../scene.ts";
import { lineScene, lookAt, migrate, placeOf, runUntil, verdict } from "./scene.ts";

const EVENTS = ["hauling.hung", "hauling.unhooked"];
const LEVEL = { to: at(30, 3.5, 0) };
const onHost = (game) => game.host;

testBothSides("a crate is hung by request, bends the cable, and runs to the end", async (side) => {
  using game = await lineScene(side);
  const { crate, line, players: [porter] } = game;
  const heard = game.rooms.map((room) => record(room, EVENTS));

  lookAt(porter, placeOf(porter, crate));
  game.run(0.1);
  assert.equal(await verdict(game, porter.targets.find({ verbs: ["hang"] }).act()), "accepted");
  runUntil(game, () => game.host.hauling.cargoOf(crate).at > 0.5, 8);
  for (const room of game.rooms) {
    const { trolley } = room.hauling.cargoOf(crate), only = (rope) => rope === line;
    assert.ok(room.ropes.nearestToPoint(trolley, { only }).distance < 0.08);
    assertNear(trolley.y, 3.5 - 5.5 * trolley.x / 30 - 0.6, 0.05);
    assertNear(placeOf(room, crate).y, trolley.y - 1, 0.15);
  }

  game.run(8);
  for (const room of game.rooms) assertNear(placeOf(room, crate), at(29, -2.9, 0), 0.4);
  for (const lines of heard) assert.deepEqual(lines, ["hung"]);
});

testBothSides("a crate is hauled up a line by a rope, and unhooked", async (side) => {
  using game = await lineScene(side, LEVEL);
  const { host, crate, line, players: [hauler] } = game;
  host.bodies.teleport(crate, { position: at(12, 1.9, 0) });
  host.hauling.host.hang(crate, line);
  const rope = host.ropes.spawn({ from: { body: crate }, to: { free: at(1, 1, 1.6) } });
  host.hauling.host.take(game.pawns[0], rope);
  game.run(0.5);
  assert.equal(hauler.hauling.check.unhook(crate), "out-of-reach");

  hauler.hauling.input({ pull: 1 });
  runUntil(game, () => placeOf(host, crate).x < 2.2, 10);
  hauler.hauling.input({ pull: 0 });
  assert.equal(await verdict(game, hauler.hauling.unhook(crate)), "accepted");
  game.run(2);
  assertNear(placeOf(host, crate).y, 0.4, 0.2);
});

const ENDINGS = [
  ["the line is cut", "rope-cut", ({ host, line }) => host.ropes.host.cut(line, { at: 0.9 })],
  ["the sling is cut", "rope-cut", ({ host }, sling) => host.ropes.host.cut(sling, { at: 0.5 })],
  ["the line is removed", "rope-removed", ({ host, line }) => host.ropes.remove(line)],
  ["the sling is removed", "rope-removed", ({ host }, sling) => host.ropes.remove(sling)],
  ["the line is untied", "anchor-lost", ({ host, line }) => host.ropes.untie(line, "to")],
  ["the sling is untied", "anchor-lost", ({ host }, sling) => host.ropes.untie(sling, "to")],
  ["it is removed", "body-removed", ({ host, crate }) => host.bodies.remove(crate)],
  ["it is teleported", "teleported", ({ host, crate }) => {
    host.bodies.teleport(crate, { position: at(20, 0, 9) });
  }],
];
for (const [name, reason, cause] of ENDINGS) {
  Deno.test(`cargo leaves its line when ${name}`, async () => {
    using game = await lineScene(onHost);
    const { host, crate, line } = game, heard = game.rooms.map((room) => record(room, EVENTS));
    host.hauling.host.hang(crate, line);
    runUntil(game, () => placeOf(host, crate).x > 8, 8);

    const { sling } = host.hauling.cargoOf(crate);
    cause(game, sling);
    game.run(1.5);
    assert.ok(reason === "body-removed" || placeOf(host, crate).y < -8);
    for (const lines of heard) assert.deepEqual(lines, ["hung", `unhooked: ${reason}`]);
    for (const room of game.rooms) {
      assert.deepEqual(room.hauling.cargo(), []);
      assert.ok([...room.ropes.ids()].every((rope) => room.ropes.get(rope).mode === "zipline"));
    }
  });
}

Deno.test("a late joiner hears of cargo, and a new host runs it to the end", async () => {
  using game = await lineScene(onHost, { clients: 2 });
  game.host.hauling.host.hang(game.crate, game.line);
  const late = await game.join(), heard = record(late, EVENTS);
  game.run(1);

  const heir = migrate(game);
  game.run(12);
  for (const room of [heir, late]) assertNear(room.hauling.cargoOf(game.crate).at, 0.967, 0.01);
  assert.deepEqual(heard, ["hung"]);
});

Deno.test("what cannot hang is refused", async () => {
  using game = await lineScene((game) => game.clients[0]);
  const { host, crate, line, players: [porter] } = game, { hang, unhook } = host.hauling.host;
  const plain = host.ropes.spawn({ from: at(0, 3, 1), to: at(9, 3, 1) });
  const loose = host.ropes.spawn({
    preset: "zipline",
    from: at(0, 9, 4),
    to: { free: at(0, 5, 4) },
  });
  const high = host.ropes.spawn({ preset: "zipline", from: at(0, 9, 0), to: at(20, 8, 0) });
  const far = host.bodies.spawn({ shape: box(0.8), position: at(-6, 0.4, 0) });
  game.run(0.5);

  assert.equal(porter.hauling.check.hang(far), "out-of-reach");
  assert.equal(porter.hauling.check.hang(crate, high), "out-of-reach");
  assert.equal(await verdict(game, porter.hauling.hang(9999)), "invalid-target");
  assert.throws(() => porter.hauling.host.hang(crate, line), /hauling\.hang\(\)/);
  assert.throws(() => hang(crate, line, { sling: 0 }), /sling.*m/);
  assert.deepEqual(
    [hang(crate, 9999), hang(crate, plain), hang(crate, loose), unhook(crate)],
    ["invalid-target", "wrong-preset", "invalid-anchor", "invalid-target"],
  );
  assert.deepEqual([hang(crate, line), hang(crate, line)], [undefined, "already-held"]);
});
