import assert from "node:assert/strict";
import { at, box, testBothSides } from "../scene.ts";
import { arm, armoury, listen, outcome } from "./armoury.ts";

const FRAME = 1 / 60;
const baseOf = ({ tool }) => tool?.build.base ?? "none";

testBothSides("acquire, equip, use and unequip in one frame run in order", async (side) => {
  using game = await armoury();
  const player = side(game), pawn = player.pawns.own, { gear } = player;

  const tickets = [gear.acquire("nailgun"), gear.equip(0), gear.use(), gear.unequip(), gear.use()];
  const results = await game.settle(Promise.all(tickets.map(({ result }) => result)));
  game.run(0.5);

  assert.deepEqual(results.map(({ accepted }) => accepted), [true, true, true, true, false]);
  assert.equal(results[4].reason, "no-tool");
  for (const room of game.rooms) {
    assert.deepEqual(room.gear.tools(pawn).map(({ charges }) => charges), [4]);
    assert.equal(room.gear.active(pawn), undefined);
  }
});

testBothSides("each peer hears of a new active tool once, with its whole build", async (side) => {
  using game = await armoury();
  const player = side(game);
  const tell = ({ tool }) => `${tool?.build.parts[0].part} ${tool?.stats.reach}`;
  const heard = game.rooms.map((room) => listen(room, { "active-changed": tell }));

  player.gear.acquire({ base: "grapple-gun", parts: [{ socket: "line", part: "long-line" }] });
  player.gear.equip(0);
  game.run(2 * FRAME);
  assert.deepEqual(heard[game.rooms.indexOf(player)], ["active-changed long-line 50"]);

  game.run(1);
  for (const events of heard) assert.deepEqual(events, ["active-changed long-line 50"]);
});

testBothSides("slots fill, free up, and refuse what the host alone may give", async (side) => {
  using game = await armoury({ settings: { slots: 2 } });
  const { gear, pawns } = side(game);

  assert.equal(await outcome(game, gear.acquire("relic")), "not-acquirable");
  assert.equal(await outcome(game, gear.equip(1)), "no-tool");
  gear.acquire("machete");
  gear.acquire("nailgun");
  assert.equal(await outcome(game, gear.acquire("grapple-gun")), "slots-full");
  gear.equip(0);
  gear.discard(0);
  assert.equal(await outcome(game, gear.acquire("grapple-gun")), "accepted");

  const bases = game.host.gear.tools(pawns.own).map(({ build }) => build.base);
  assert.deepEqual(bases, ["grapple-gun", "nailgun"]);
  assert.equal(game.host.gear.active(pawns.own), undefined);
  assert.equal(game.host.gear.stance(pawns.own), undefined);
});

testBothSides("the owner sees its use at once, and everyone sees it once", async (side) => {
  using game = await armoury();
  const player = side(game), pawn = arm(game, player, "nailgun");
  const heard = game.rooms.map((room) => listen(room, { used: ({ base }) => base }));

  player.gear.use();
  game.run(2 * FRAME);
  assert.deepEqual(heard[game.rooms.indexOf(player)], ["used nailgun"]);
  assert.equal(player.gear.active(pawn).charges, 4);
  assert.equal(player.gear.check.use(), "cooling-down");

  game.run(1);
  for (const events of heard) assert.deepEqual(events, ["used nailgun"]);
});

testBothSides("firing repeats until the tool is empty, and reloading refills it", async (side) => {
  using game = await armoury();
  const player = side(game), pawn = arm(game, player, "nailgun");
  const heard = game.rooms.map((room) => listen(room, { used: ({ slot }) => slot }));

  player.gear.tag("firing", true);
  game.run(0.5);
  assert.equal(player.gear.active(pawn).charges, 2);
  game.run(1.5);
  assert.deepEqual(heard.map(({ length }) => length), [5, 5, 5]);
  assert.deepEqual(game.clients[1].gear.active(pawn).tags, ["firing"]);
  assert.equal(player.gear.check.use(), "no-charges");

  player.gear.tag("firing", false);
  player.gear.tag("reloading", true);
  game.run(0.9);
  assert.equal(player.gear.check.use(), "not-usable");
  game.run(0.6);
  for (const room of game.rooms) {
    assert.equal(room.gear.active(pawn).charges, 5);
    assert.deepEqual(room.gear.active(pawn).tags, []);
  }
  assert.deepEqual(heard.map(({ length }) => length), [5, 5, 5]);
  assert.equal(player.pawns.stats().corrections, 0);
});

testBothSides("one fire mode replaces another, and changes the stats", async (side) => {
  using game = await armoury();
  const player = side(game), watcher = game.clients[1], pawn = arm(game, player, "nailgun");
  const heard = listen(watcher, { "tag-changed": ({ tag, on }) => `${tag} ${on}` });

  await outcome(game, player.gear.tag("rapid", true));
  game.run(0.5);
  assert.equal(watcher.gear.active(pawn).stats.interval, 0.1);
  await outcome(game, player.gear.tag("heavy", true));
  assert.equal(await outcome(game, player.gear.tag("stun", true)), "unknown-tag");
  game.run(0.5);

  assert.equal(watcher.gear.active(pawn).stats.damage, 15);
  assert.deepEqual(heard.map((line) => line.slice(12)), [
    "rapid true",
    "rapid false",
    "heavy true",
  ]);
});

testBothSides("putting a tool away cancels its reload", async (side) => {
  using game = await armoury();
  const player = side(game), pawn = arm(game, player, "nailgun");
  game.host.gear.host.recharge(pawn, 0, 1);

  player.gear.tag("reloading", true);
  game.run(0.8);
  player.gear.unequip();
  player.gear.equip(0);
  game.run(2);

  assert.equal(player.gear.active(pawn).charges, 1);
});

Deno.test("charges belong to the host: a vetoed use is taken back", async () => {
  using game = await armoury();
  const [player] = game.clients, pawn = arm(game, player, "nailgun");
  game.host.requests.veto(({ verb }) => verb === "use-tool");

  const ticket = player.gear.use();
  game.run(2 * FRAME);
  assert.equal(player.gear.active(pawn).charges, 4);
  assert.equal(await outcome(game, ticket), "denied");
  game.run(0.5);
  assert.equal(player.gear.active(pawn).charges, 5);
});

Deno.test("a vetoed tool is announced as acquired and then as discarded", async () => {
  using game = await armoury();
  const [player, watcher] = game.clients, tellers = { acquired: baseOf, discarded: baseOf };
  const heard = listen(player, tellers), overheard = listen(watcher, tellers);
  game.host.requests.veto(() => true);

  player.gear.acquire("machete");
  game.run(1);

  assert.deepEqual(heard, ["acquired machete", "discarded machete"]);
  assert.deepEqual(overheard, []);
});

testBothSides("the grapple gun bites within its reach, and a second use lets go", async (side) => {
  using game = await armoury({
    level: (physics) => physics.addStatic({ shape: box(100, 60, 1), position: at(0, 30, -35) }),
  });
  const player = side(game), pawn = arm(game, player, "grapple-gun");
  player.pawns.input({ look: { yaw: 0, pitch: 0.3 } });
  game.run(0.2);

  assert.equal(await outcome(game, player.swings.grapple()), "not-usable");
  assert.equal(await outcome(game, player.gear.use()), "out-of-reach");
  player.gear.fit(0, "line", "long-line");
  assert.equal(await outcome(game, player.gear.use()), "accepted");
  game.run(0.5);
  assert.equal(game.clients[1].swings.swingOf(pawn).kind, "grapple");

  assert.equal(await outcome(game, player.gear.use()), "accepted");
  game.run(0.5);
  assert.equal(game.host.swings.swingOf(pawn), undefined);
  assert.equal(player.pawns.stats().corrections, 0);
});

Deno.test("a host's call throws on a client, for a stale pawn, and for an empty slot", async () => {
  using game = await armoury();
  const pawn = game.host.pawns.own, { host } = game.host.gear;

  assert.throws(() => game.clients[0].gear.host.give(pawn, "machete"), /gear\.acquire\(\)/);
  assert.throws(() => host.give(999_999, "machete"), { code: "stale-id" });
  assert.throws(() => host.give(pawn, "spoon"), /build\.base is "spoon"/);
  assert.throws(() => host.equip(pawn, 2), /gear\.host\.equip\(slot\)/);
  assert.equal(host.use(pawn), "no-tool");
});

Deno.test("a new tool does not inherit the wait of the one that had its slot", async () => {
  const tools = { cannon: { stats: { interval: 60 } }, horn: {} };
  using game = await armoury({ clients: 1, settings: { tools } });
  const [player] = game.clients;
  arm(game, player, "cannon");

  player.gear.use();
  player.gear.discard(0);
  player.gear.acquire("horn");
  player.gear.equip(0);

  assert.equal(await outcome(game, player.gear.use()), "accepted");
  assert.throws(() => player.gear.tag("firing"), /gear\.tag\(on\) must be true or false/);
});

Deno.test("a tool whose grapple is not a grapple's preset is refused as the room opens", async () => {
  for (const grapple of ["graple", "zipline"]) {
    await assert.rejects(
      armoury({ clients: 0, settings: { tools: { hook: { grapple } } } }),
      /gear\(\)\.tools\.hook\.grapple must be one of "grapple"/,
    );
  }
});
