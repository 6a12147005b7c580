import assert from "node:assert/strict";
import { assertNear, at, record } from "../scene.ts";
import { placeOf, remote, trace, yard } from "./yard.ts";

Deno.test("a player who grabs, drops and throws while walking is never corrected", async () => {
  for (let seed = 1; seed <= 17; seed++) {
    using game = await yard(remote, {
      seed,
      clients: 1,
      crate: { preset: "heavy", mass: 40, position: at(2, 0.3, -5) },
    });
    const { player, crate } = game;
    const second = game.spawn({ preset: "medium", position: at(2, 0.3, -22) });
    const heard = record(player, ["carry.grabbed", "carry.released"]);
    player.pawns.input({ move: { forward: 1 } });

    for (const [body, letGo] of [[crate, player.carry.drop], [second, player.carry.throw]]) {
      for (let frame = 0; frame < 300 && player.carry.check.grab(body); frame++) game.run(1 / 60);
      player.carry.grab(body);
      game.run(1.5);
      letGo();
      game.run(2);
    }

    assert.deepEqual(heard, ["grabbed", "released: dropped", "grabbed", "released: thrown"]);
    assert.equal(player.pawns.stats().corrections, 0, `seed ${seed}`);
  }
});

Deno.test("a grab takes at most 20 bytes, a drop 32, and a held crate none", async (test) => {
  using game = await yard((game) => game.clients[2], { clients: 3, link: { roundTrip: 0.15 } });
  const { host, player, crate } = game;
  const link = () => host.stats().clients.find((client) => client.player === player.player);
  const { standby, transactionBytes: atRest } = link();

  await game.outcome(player.carry.grab(crate));
  const holding = link();
  player.pawns.input({ move: { forward: 1 }, look: { yaw: 1, pitch: 0 } });
  game.run(3);
  const carried = link();
  await game.settle(player.carry.drop().result);

  const grab = holding.transactionBytes - atRest;
  const drop = link().transactionBytes - carried.transactionBytes;
  assert.equal(standby, false);
  await test.step(`grab: ${grab} bytes`, () => assert.ok(grab > 0 && grab <= 20));
  await test.step(`drop: ${drop} bytes`, () => assert.ok(drop > 0 && drop <= 32));
  assert.equal(carried.transactionBytes, holding.transactionBytes);
  for (const feature of ["carry", "bodies"]) {
    assert.ok(holding.bytesByFeature[feature] > 0);
    assert.equal(carried.bytesByFeature[feature], holding.bytesByFeature[feature]);
  }
});

Deno.test("a joiner sees a held crate in the hand from its first frame", async () => {
  using game = await yard(remote);
  const { player, pawn, crate } = game;
  await game.outcome(player.carry.grab(crate));
  player.pawns.input({ move: { forward: 1 } });

  const joiner = await game.join(), heard = record(joiner, ["carry.grabbed"]);
  game.run(1, () => assertNear(placeOf(joiner, crate), joiner.pawns.socket(pawn, "hand"), 1e-6));

  assert.deepEqual(heard, ["grabbed"]);
  assert.equal(joiner.carry.get(crate).holder, pawn);
});

Deno.test("a joiner sees a thrown crate in flight", async () => {
  using game = await yard(remote, { settings: { presets: { light: { throwSpeed: 40 } } } });
  await game.outcome(game.player.carry.grab(game.crate));
  await game.outcome(game.player.carry.throw({ direction: at(0, 1, 0) }));

  const joiner = await game.join(), places = trace(game, joiner, game.crate, 0.7);

  assert.equal(joiner.carry.get(game.crate).phase, "free");
  assert.ok(places[0].y > 10 && places.at(-1).y > places[0].y + 2);
});

for (const [who, index] of [["the new host", 0], ["another client", 1]]) {
  Deno.test(`a hold by ${who} outlasts the host, whose own crate falls`, async () => {
    using game = await yard((game) => game.clients[index], { crate: { preset: "heavy" } });
    const { host, player, pawn, crate } = game, [heir] = game.clients;
    const hosts = game.spawn({ position: at(0, 0.3, -1.5) });
    host.carry.host.grab(host.pawns.own, hosts);
    await game.outcome(player.carry.grab(crate));
    const heard = game.clients.map((room) => record(room, ["carry.grabbed", "carry.released"]));

    game.crash(host);
    game.run(15);

    assert.equal(heir.isHost, true);
    assert.deepEqual(heard, [["released: owner-lost"], ["released: owner-lost"]]);
    assert.equal(heir.pawns.seam.read(pawn).speedFactor, 0.55);
    assertNear(placeOf(player, hosts).y, 0.3, 0.02);
    assertNear(placeOf(heir, crate), at(game.x, 1.08, -0.9), 0.02);

    assert.equal(await game.outcome(player.carry.throw()), "accepted");
    game.run(2);
    for (const room of game.clients) assert.ok(placeOf(room, crate).z < -2.5);
  });
}
