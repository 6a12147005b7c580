import assert from "node:assert/strict";
import {
  carry,
  field,
  gear,
  hostRoom,
  prediction,
  ropes,
  standardGear,
  ziplines,
} from "../../mod.ts";
import { createOverlay } from "../../overlay/mod.ts";
import { at, box, FAR, scene } from "../scene.ts";

/** Runs the game, and the overlay after each frame. */
function watch(game, overlay, seconds) {
  game.run(seconds, (now) => overlay.update(now));
}

const titlesIn = (text) => text.match(/^\w+/gm) ?? [];
const numberAfter = (text, label) => Number(text.match(new RegExp(`${label} +([\\d.]+)`))[1]);

Deno.test("levels are clamped, and each adds its panels", async () => {
  using game = await scene({ features: [ropes()], link: FAR });
  const overlay = createOverlay(game.host, { level: -3 });
  const shownAt = (level) => (overlay.setLevel(level), [overlay.level, titlesIn(overlay.dump())]);
  const basic = ["Pawn", "Focus", "Link", "Clients"];

  assert.deepEqual([overlay.level, overlay.dump()], [0, ""]);
  assert.deepEqual(shownAt(1.2), [1, basic]);
  assert.deepEqual(shownAt(Infinity), [2, [...basic, "Connections", "Timings", "Ropes"]]);
  assert.deepEqual(shownAt(NaN), [0, []]);

  overlay.dispose();
  overlay.dispose();
  assert.throws(() => overlay.setLevel(1), { code: "wrong-state" });
});

Deno.test("level 0 registers nothing and reads nothing, and leaves nothing behind", async () => {
  using game = await scene({ features: [ropes()] });
  const [room] = game.clients;
  let registered = 0, reads = 0;
  for (
    const [owner, name] of [[room, "measure"], [room.requests, "on"], [
      room.ropes.seam,
      "watchCorrections",
    ]]
  ) {
    const register = owner[name];
    owner[name] = (...args) => {
      const stop = register(...args);
      registered++;
      return () => (registered--, stop());
    };
  }
  const { stats } = room;
  room.stats = () => (reads++, stats());

  const overlay = createOverlay(room, { level: 0 });
  watch(game, overlay, 1);
  assert.deepEqual([registered, reads], [0, 0]);

  const counts = [2, 1, 0].map((level) => (overlay.setLevel(level), registered));
  assert.deepEqual(counts, [4, 2, 0]);
});

Deno.test("a room with no features and no link still has an overlay", async () => {
  const room = await hostRoom({ game: "bare@1" }), overlay = createOverlay(room, { level: 2 });
  for (let now = 0; now < 1000; now += 16) {
    room.update(now);
    overlay.update(now);
  }

  assert.match(overlay.dump(), /^Pawn \(none\)[^]*route +no link/);
  room.close();
  overlay.update(2000);
  assert.match(overlay.dump(), /closed/);
});

Deno.test("a refusal shows on the frame of its result, and fades", async () => {
  using game = await scene({ features: [carry()], link: FAR });
  const [room] = game.clients, overlay = createOverlay(room, { fadeTime: 1, maxRefusals: 2 });
  let atResult;
  room.requests.on("result", () => atResult ??= overlay.dump());

  for (let press = 0; press < 3; press++) room.carry.drop();
  watch(game, overlay, 0.9);
  assert.match(atResult, /Refused\n {2}#1 drop: not-holding$/);
  assert.match(overlay.dump(), /Refused\n {2}#2 drop: not-holding\n {2}#3 drop: not-holding$/);

  watch(game, overlay, 0.3);
  assert.doesNotMatch(overlay.dump(), /Refused/);
  assert.match(overlay.dump(), /requests +0 accepted, 3 refused/);
});

Deno.test("the focus is the held object, the ridden rope, or the last target", async () => {
  using game = await scene({ features: [carry(), ziplines(), gear(standardGear)], link: FAR });
  const [room] = game.clients, overlay = createOverlay(room);
  const crate = game.host.carry.spawn({ kind: "crate", shape: box(0.4), position: at(2, 0.2, -1) });
  const line = game.host.ropes.spawn({ preset: "zipline", from: at(2, 3, 1), to: at(2, 2.6, -60) });
  watch(game, overlay, 1);

  room.gear.acquire("machete");
  room.gear.equip(0);
  room.carry.grab(crate);
  watch(game, overlay, 0.05);
  assert.match(overlay.dump(), /pending +#3 grab/);
  assert.match(overlay.dump(), /tool +machete/);
  assert.match(overlay.dump(), /Focus \(held\)\n +body +#\d+ crate, 10 kg/);

  room.carry.drop();
  watch(game, overlay, 1);
  assert.match(overlay.dump(), /Focus \(#3 grab\)\n +body +#\d+ crate/);

  room.ziplines.mount(line);
  watch(game, overlay, 1);
  assert.match(overlay.dump(), /ride +zipline, \d+\.\d%/);
  assert.match(overlay.dump(), /Focus \(ridden\)\n +rope +#\d+ zipline/);
});

Deno.test("a client's island panel lists what it predicts, and how that was corrected", async () => {
  using game = await scene({ features: [prediction()], link: FAR });
  const [room] = game.clients, overlay = createOverlay(room);
  const crate = game.host.bodies.spawn({ kind: "crate", shape: box(1), position: at(2, 0.5, -2) });
  watch(game, overlay, 3);
  assert.match(overlay.dump(), /Island \(1 predicted\)\n +corrections +0\n +body #\d+ +crate/);

  game.host.bodies.applyImpulse(crate, at(20));
  watch(game, overlay, 2);
  assert.match(overlay.dump(), /Island.*\n +corrections +[1-9]\d*, last [\d.]+ cm/);
  assert.doesNotMatch(createOverlay(game.host).dump(), /Island/);
});

Deno.test("the link panel tells the round trip, and the bytes that really pass", async () => {
  using game = await scene({ features: [ropes()], link: { roundTrip: 0.2 } });
  const [room] = game.clients, overlay = createOverlay(room);
  game.host.pawns.input({ move: { forward: 1 } });
  watch(game, overlay, 4);

  const before = room.stats().link.bytesReceived;
  watch(game, overlay, 1);
  const text = overlay.dump(), received = room.stats().link.bytesReceived - before;
  const shown = numberAfter(text, "received") * (/received +[\d.]+ kB/.test(text) ? 1000 : 1);

  assert.ok(Math.abs(numberAfter(text, "round trip") - 215) < 35, text);
  assert.ok(Math.abs(shown / received - 1) < 0.2, `${shown} against ${received}`);
  assert.match(text, /route +direct[^]*· pawns +[1-9]/);
});

Deno.test("the host's table lists clients up to its limit, with their names as plain text", async () => {
  const name = "a\nb\u001b[2J";
  using game = await scene({
    features: [],
    clients: 3,
    room: { profileFields: { name: field.text(40) }, profile: { name } },
  });
  const text = createOverlay(game.host, { maxRows: 2 }).dump();

  assert.equal(text.match(/^ {2}a\uFFFDb\uFFFD\[2J +(standby|connected) +\d+ ms/gm).length, 2);
  assert.match(text, /and 1 more/);
});

Deno.test("level 2 lists a rope that was corrected by more than the threshold", async () => {
  // Only the client has this ledge, so its copy of the rope comes to lie elsewhere.
  let worlds = 0;
  const level = (physics) =>
    worlds++ === 1 && physics.addStatic({ shape: box(2, 0.2, 2), position: at(0, 4, -5) });
  using game = await scene({ features: [ropes()], level, link: FAR });
  const [fine, coarse] = [0.05, 50].map((correctionThreshold) =>
    createOverlay(game.clients[0], { level: 2, correctionThreshold })
  );

  const rope = game.host.ropes.spawn({ from: at(0, 6, -2), to: { free: at(0, 6, -7) } });
  watch(game, fine, 2);

  assert.match(fine.dump(), new RegExp(`rope #${rope} +off by \\d`));
  assert.doesNotMatch(coarse.dump(), /off by/);
});

Deno.test("a stopwatch hears of each feature's share of each phase, until it is stopped", async () => {
  using game = await scene({ features: [ropes()], clients: 0 });
  const heard = new Set();
  let time = 0;
  const stop = game.host.measure({
    now: () => time++,
    record: (phase, feature, elapsed) => heard.add(`${phase} ${feature} ${elapsed}`),
  });

  game.run(0.1);
  for (const line of ["input pawns 1", "simulate bodies 1", "follow ropes 1"]) {
    assert.ok(heard.has(line), line);
  }
  stop();
  heard.clear();
  game.run(0.1);
  assert.equal(heard.size, 0);
});

Deno.test("a wrong setting is refused by its name", async () => {
  using game = await scene({ features: [], clients: 0 });

  assert.throws(() => createOverlay(game.host, { fadeTime: 0 }), /createOverlay\.fadeTime .* 60 s/);
  assert.throws(() => createOverlay(game.host, { transport: {} }), /withConditions/);
  assert.throws(() => createOverlay(game.host, { colour: "red" }), /no key "colour"/);
  assert.throws(() => createOverlay(Promise.resolve(game.host)), /promise awaited/);
});

Deno.test("a nameOf that fails says so in the name's place, and the game goes on", async () => {
  using game = await scene({ features: [] });
  const shownBy = (nameOf) => createOverlay(game.host, { level: 2, nameOf }).dump();

  assert.match(
    shownBy(({ profile }) => profile.team.name),
    /player \d+ \(nameOf threw TypeError\)/,
  );
  assert.match(shownBy((player) => player.name), /player \d+ \(nameOf gave undefined\)/);
});

Deno.test("an overlay outlives its room and the room's world", async () => {
  using game = await scene({ features: [ropes(), carry(), gear(standardGear)] });
  const [room] = game.clients, overlay = createOverlay(room, { level: 2 });
  const crate = game.host.carry.spawn({ shape: box(0.3), position: at(2, 0.15, -1) });
  game.run(0.5);
  room.carry.grab(crate);
  watch(game, overlay, 0.5);

  room.close();
  room.physics.dispose();
  overlay.update(1e6);

  assert.match(overlay.dump(), /Link \(client, closed/);
  assert.throws(() => overlay.update(1e6, { matrixWorldInverse: {} }), /update\(camera\) must be/);
});
