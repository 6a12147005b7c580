import assert from "node:assert/strict";
import { hauling } from "../../../mod.ts";
import { assertNear, at, box, record, testBothSides } from "../../scene.ts";
import { EAST, hoistScene, lookAt, migrate, placeOf, verdict, walk } from "./scene.ts";

const EVENTS = ["hauling.took", "hauling.released"];
const liftOf = (game, room = game.host) => placeOf(room, game.crate).y - 0.4;

/** Has the first player take the rope, and hoist the crate for a while. */
async function hoist(game, seconds = 1.5) {
  const [hauler] = game.players;
  assert.equal(await verdict(game, hauler.hauling.take(game.rope)), "accepted");
  game.run(0.5);
  hauler.hauling.input({ pull: 1 });
  game.run(seconds);
  hauler.hauling.input({ pull: 0 });
  game.run(1.2);
}

testBothSides(
  "a pawn hoists a crate over a beam, holds it, lowers it and lets go",
  async (side) => {
    using game = await hoistScene(side, { mass: 50 });
    const [hauler, watcher] = game.players,
      heard = game.players.map((room) => record(room, EVENTS));
    await hoist(game);

    const lift = liftOf(game), { coiled } = watcher.hauling.heldBy(hauler.pawns.own);
    assert.ok(lift > 1.2 && lift < coiled + 0.3, `${lift} m for ${coiled} m of rope`);
    game.run(2);
    assertNear(liftOf(game), lift, 0.05);
    assertNear(game.host.ropes.tension(game.rope), 500, 40);

    hauler.hauling.input({ pull: -1 });
    game.run(0.5);
    hauler.hauling.input({ pull: 0 });
    game.run(0.7);
    assertNear(liftOf(game), lift - 0.6, 0.15);

    assert.equal(await verdict(game, hauler.hauling.letGo()), "accepted");
    game.run(1.5);
    assertNear(liftOf(game), 0, 0.03);
    assertNear(game.host.ropes.get(game.rope).length, 8.2, 0.002);
    for (const lines of heard) assert.deepEqual(lines, ["took", "released: requested"]);
  },
);

for (const [name, ropes] of [["one rope", [0]], ["a rope each", [0.15, -0.15]]]) {
  testBothSides(`one pawn cannot lift a crate that two can, on ${name}`, async (side) => {
    using game = await hoistScene(side, { mass: 130, ropes });
    const [first, second] = game.players;
    game.host.hauling.host.take(game.pawns[0], game.rope);
    assert.equal(await verdict(game, second.hauling.take(game.ropes.at(-1))), "accepted");

    first.hauling.input({ pull: 1 });
    game.run(3);
    assertNear(liftOf(game), 0, 0.1);

    second.hauling.input({ pull: 1 });
    game.run(1.7);
    assert.ok(liftOf(game) > 1, `${liftOf(game)} m`);
  });
}

testBothSides("walking away lifts what arms could lift, and no more", async (side) => {
  for (const [mass, isLifted] of [[50, true], [110, false]]) {
    using game = await hoistScene(side, { mass });
    game.host.hauling.host.take(game.pawns[0], game.rope);
    game.run(0.7);
    walk(game.players[0], EAST);
    game.run(2.5);
    assert.ok(isLifted ? liftOf(game) > 1 : liftOf(game) < 0.05, `${mass} kg: ${liftOf(game)} m`);
  }
});

testBothSides("a hoisted crate is tied off, and untied again", async (side) => {
  using game = await hoistScene(side, { mass: 50 });
  const { host, rope, players: [hauler] } = game, heard = record(hauler, EVENTS);
  await hoist(game, 2);
  const lift = liftOf(game);

  assert.equal(hauler.hauling.check.tie(), "out-of-reach");
  lookAt(hauler, at(3.6, 0, 0.3));
  game.run(0.1);
  assert.equal(await verdict(game, hauler.targets.find({ verbs: ["tie"] }).act()), "accepted");
  game.run(1);
  assertNear(host.ropes.get(rope).to.point, at(3.6, 0.03, 0.3), 0.1);
  assertNear(liftOf(game), lift, 0.2);

  assert.equal(await verdict(game, hauler.hauling.untie(rope)), "accepted");
  game.run(1);
  assert.equal(host.ropes.get(rope).to.pawn, hauler.pawns.own);
  assertNear(liftOf(game), lift, 0.25);
  assert.deepEqual(heard, ["took", "released: tied", "took"]);
});

testBothSides("a free end is found, taken at once, and tied to a body", async (side) => {
  using game = await hoistScene(side, { mass: 50, ropes: [] });
  const { host, players: [hauler] } = game;
  const rope = host.ropes.spawn({
    from: at(8, 0.1, 0.3),
    to: { free: at(4, 0.1, 0.3) },
    length: 8,
  });
  const barrel = host.bodies.spawn({ shape: box(1), mass: 80, position: at(3, 0.5, 2) });
  game.run(1);

  lookAt(hauler, hauler.ropes.pointAt(rope, 8));
  game.run(0.1);
  hauler.targets.find({ verbs: ["take-rope"] }).act();
  game.run(2 / 60);
  assert.equal(hauler.hauling.heldBy(hauler.pawns.own).end, "to");

  lookAt(hauler, at(3, 0.5, 1.5));
  game.run(0.5);
  assert.equal(await verdict(game, hauler.hauling.tie()), "accepted");
  game.run(0.5);
  assert.equal(host.ropes.get(rope).to.body, barrel);
});

testBothSides("the game says which knots may be untied", async (side) => {
  const mayUntie = ({ info }) => info.preset === "cable";
  using game = await hoistScene(side, { mass: 50, ropes: [], options: { mayUntie } });
  const [rope, cable, line] = ["rope", "cable", "zipline"].map((preset) =>
    game.host.ropes.spawn({ preset, from: at(4, 1, 0), to: at(12, 1, 0), length: 9 })
  );
  game.run(0.5);

  const { hauling } = game.players[0];
  assert.equal(hauling.check.untie(rope), "not-usable");
  assert.equal(hauling.check.untie(line), "wrong-preset");
  assert.equal(hauling.check.untie(cable, "to"), "out-of-reach");
  assert.equal(hauling.check.take(cable), "invalid-anchor");
  assert.equal(await verdict(game, hauling.untie(cable)), "accepted");
  assert.equal(hauling.check.take(rope), "already-held");
});

testBothSides("a helper takes over an end, and one that strays lets go", async (side) => {
  using game = await hoistScene(side, { mass: 50 });
  const { host, rope, pawns, players: [first, second] } = game, heard = record(host, EVENTS);
  await hoist(game, 2);
  const lift = liftOf(game);

  await verdict(game, second.hauling.take(rope));
  assert.deepEqual(host.hauling.holders(rope).map(({ helping }) => helping), [false, true]);
  assert.equal(second.hauling.check.tie(), "not-holding");
  await verdict(game, first.hauling.letGo());
  game.run(1);
  assert.equal(host.ropes.get(rope).to.pawn, pawns[1]);
  assertNear(liftOf(game), lift, 0.25);

  await verdict(game, first.hauling.take(rope));
  walk(first, EAST);
  game.run(1.5);
  assert.deepEqual(heard, [
    "took",
    "took",
    "released: requested",
    "took",
    "released: out-of-reach",
  ]);
});

const ENDINGS = {
  "rope-removed": ({ host, rope }) => host.ropes.remove(rope),
  "taken-away": ({ host, rope }) => host.ropes.untie(rope, "to"),
  "teleported": ({ host, pawns }) => host.pawns.teleport(pawns[0], at(50, 0, 0)),
  "owner-lost": ({ host, pawns }) => host.pawns.remove(pawns[0]),
};
for (const [reason, cause] of Object.entries(ENDINGS)) {
  testBothSides(`a hold ends ${reason}, and the crate falls`, async (side) => {
    using game = await hoistScene(side, { mass: 50 });
    const heard = game.players.map((room) => record(room, EVENTS));
    await hoist(game);

    cause(game);
    game.run(1.5);
    assertNear(liftOf(game), 0, 0.05);
    for (const lines of heard) assert.deepEqual(lines, ["took", `released: ${reason}`]);
  });
}

testBothSides("a cut drops the crate, and leaves a piece in hand", async (side) => {
  using game = await hoistScene(side, { mass: 50 });
  await hoist(game);
  const [, piece] = game.host.ropes.host.cut(game.rope, { at: 0.7 });
  game.run(1.5);

  assertNear(liftOf(game), 0, 0.05);
  for (const room of game.rooms) assert.equal(room.hauling.heldBy(game.pawns[0]).rope, piece);
});

Deno.test("a late joiner sees a hold, and a new host keeps the crate up", async () => {
  using game = await hoistScene((game) => game.clients[1], { mass: 50, clients: 2 });
  await hoist(game);
  const lift = liftOf(game), held = game.host.hauling.heldBy(game.pawns[0]);

  const late = await game.join();
  game.run(0.5);
  assert.deepEqual(late.hauling.heldBy(game.pawns[0]), held);

  const heir = migrate(game);
  game.run(1.5);
  assertNear(liftOf(game, heir), lift, 0.15);
  game.players[0].hauling.input({ pull: -1 });
  game.run(2.5);
  assertNear(liftOf(game, heir), 0, 0.4);
});

Deno.test("bad values and stale ids are refused, and change nothing", async () => {
  assert.throws(() => hauling({ strength: -1 }), /hauling\(\)\.strength.*N/);
  assert.throws(() => hauling({ mayUntie: "yes" }), /mayUntie/);
  assert.throws(() => hauling({ grip: 1 }), /grip/);

  using game = await hoistScene((game) => game.clients[0], { mass: 50 });
  const { host, rope, pawns: [pawn], players: [client] } = game;
  assert.throws(() => client.hauling.input({ pull: NaN }), /hauling\.input\.pull/);
  assert.throws(() => client.hauling.host.take(pawn, rope), /hauling\.take\(\)/);
  assert.throws(() => host.hauling.host.take(pawn, rope, "middle"), /take\(end\)/);

  assert.equal(await verdict(game, client.hauling.take(9999)), "invalid-target");
  assert.equal(await verdict(game, client.hauling.take(rope, "middle")), "malformed");
  assert.equal(await verdict(game, client.hauling.untie(9999)), "invalid-target");
  assert.equal(await verdict(game, client.hauling.untie(rope)), "not-usable");
  assert.equal(await verdict(game, client.hauling.letGo()), "not-holding");
  assert.throws(() => host.hauling.host.take(9999, rope), { code: "stale-id" });
  assert.equal(host.hauling.host.letGo(pawn), "not-holding");
  assert.deepEqual([host.hauling.heldBy(9999), host.hauling.holders(rope)], [undefined, []]);
});
