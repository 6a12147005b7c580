import assert from "node:assert/strict";
import { levels } from "../../mod.ts";
import { at, box } from "../scene.ts";
import { arm, armoury, listen, outcome } from "./armoury.ts";

const LONG = { base: "machete", parts: [{ socket: "blade", part: "long-blade" }] };
const CHANGES = Object.fromEntries(
  ["acquired", "discarded", "active-changed", "part-changed", "tag-changed"]
    .map((name) => [name, ({ tool }) => tool?.build.base]),
);

Deno.test("a late joiner gets an equipped build, and a move in progress", async () => {
  using game = await armoury();
  const [player] = game.clients, pawn = arm(game, player, LONG);
  player.gear.apply({ moveset: "lance", input: "go" });
  game.run(0.5);

  const late = await game.join();
  const heard = listen(late, { ...CHANGES, "move-began": ({ moveset }) => moveset });
  game.run(0.3);

  assert.deepEqual(heard, ["acquired machete", "active-changed machete", "move-began lance"]);
  assert.deepEqual(late.gear.active(pawn).build, LONG);
  const [seen, known] = [late, game.clients[1]].map((room) => room.gear.view(pawn).progress);
  assert.ok(seen > 0.15 && Math.abs(seen - known) < 0.05, `${seen} against ${known}`);
});

Deno.test("a new host keeps every build, charge and tag, and nobody hears a change", async () => {
  using game = await armoury();
  const [first, second] = game.clients;
  const swordsman = arm(game, first, "machete"), gunner = arm(game, second, "nailgun");
  first.gear.fit(0, "blade", "long-blade");
  second.gear.use();
  await outcome(game, second.gear.tag("heavy", true));
  game.run(0.2);
  const heard = game.clients.map((room) => listen(room, CHANGES));

  game.crash(game.host);
  game.run(10);

  assert.ok(first.isHost || second.isHost);
  for (const room of game.clients) {
    assert.deepEqual(room.gear.active(swordsman).build, LONG);
    assert.deepEqual([room.gear.active(gunner).charges, room.gear.active(gunner).tags], [4, [
      "heavy",
    ]]);
  }
  assert.deepEqual(heard, [[], []]);
  assert.equal(await outcome(game, first.gear.use()), "accepted");
  assert.equal(await outcome(game, second.gear.use()), "accepted");
});

Deno.test("a player who reloads the page keeps its tools, and has stopped firing", async () => {
  using game = await armoury({
    settings: { tools: { hose: { tags: { on: { repeats: true } } } } },
  });
  const [player] = game.clients, pawn = arm(game, player, "hose");
  await outcome(game, player.gear.tag("on", true));

  const returned = await game.reload(player);
  game.run(1);

  assert.equal(returned.gear.active(pawn).build.base, "hose");
  assert.deepEqual(returned.gear.active(pawn).tags, []);
});

Deno.test("tools stay with a pawn that changes hands, and go with one that is removed", async () => {
  using game = await armoury();
  const [giver, taker] = game.clients, pawn = arm(game, giver, LONG);
  const heard = game.rooms.map((room) => listen(room, CHANGES));

  game.host.pawns.give(pawn, taker.player);
  game.run(1);
  assert.equal(await outcome(game, taker.gear.use()), "accepted");
  assert.equal(await outcome(game, giver.gear.use()), "no-pawn");
  assert.deepEqual(heard, [[], [], []]);

  game.host.pawns.remove(pawn);
  game.run(1);
  for (const events of heard) {
    assert.deepEqual(events, ["discarded machete", "active-changed undefined"]);
  }
  assert.deepEqual([taker.gear.tools(pawn), taker.gear.view(pawn)], [[], undefined]);
});

Deno.test("a change of level ends a grapple, and leaves the tools", async () => {
  const load = (_, { physics }) =>
    void physics.addStatic({ shape: box(100, 20, 1), position: at(0, 10, -10) });
  using game = await armoury({ clients: 1, features: [levels({ load })] });
  const [player] = game.clients, pawn = arm(game, player, "grapple-gun");
  game.host.levels.set("cliff");
  game.run(2);
  player.pawns.input({ look: { yaw: 0, pitch: 0.6 } });
  assert.equal(await outcome(game, player.gear.use()), "accepted");
  assert.equal(player.swings.swingOf(pawn).kind, "grapple");

  game.host.levels.set("cliff");
  game.run(2);

  for (const room of game.rooms) {
    assert.equal(room.swings.swingOf(pawn), undefined);
    assert.equal(room.gear.active(pawn).build.base, "grapple-gun");
  }
  assert.equal(await outcome(game, player.gear.use()), "accepted");
});
