// The playground's hoists, net, pillar and bridge, on the test network.

import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { HOISTS, NET, PILLAR } from "../../examples/playground/level/structures.ts";
import { assertBelow, drawn, ropeBytes } from "../rope/rope_scene.ts";
import { assertNear, at, distance } from "../scene.ts";
import { awakeIn, EAST, placeOf, playground, WEST } from "./level.ts";

const heightOf = (room, body) => room.bodies.pose(body)?.position.y ?? -Infinity;

/** Runs until all is at rest on every peer, and checks that no rope is then sent. */
function assertFallsAsleep(game) {
  const { rooms, clients } = game;
  for (let second = 0; second < 45 && rooms.flatMap(awakeIn).length > 0; second++) game.run(1);
  assert.deepEqual(rooms.flatMap(awakeIn), []);

  game.run(1);
  const bytes = clients.map(ropeBytes);
  game.run(1);
  assert.deepEqual(clients.map(ropeBytes), bytes);
}

/** Takes a hoist's rope and hauls for 6 s. Returns the stone. */
async function haul(game, room, name) {
  const { ropes: [rope], bodies: [stone] } = room.playground.station(name);
  game.bring(room, at(HOISTS[name].head.x + 0.5, 0, -0.5));
  await game.ask(room.hauling.take(rope));

  room.hauling.input({ pull: 1 });
  game.run(6);
  room.hauling.input({ pull: 0 });
  game.run(1);
  return stone;
}

Deno.test("one player lifts with the tackle the stone that one pulley leaves on the ground", async () => {
  using game = await playground();
  const { host, clients: [hauler] } = game;
  game.run(3);

  const unmoved = await haul(game, hauler, "pulley");
  assertNear(heightOf(hauler, unmoved), 0.35, 0.02);
  await game.ask(hauler.hauling.letGo());

  const stone = await haul(game, hauler, "tackle"), lifted = heightOf(host, stone);
  assert.equal(host.bodies.get(stone).mass, host.bodies.get(unmoved).mass);
  assertNear(lifted - 0.35, 6 * 1.5 / 4, 0.4);

  // A reset leaves what is in a hand.
  await game.ask(host.playground.reset());
  game.run(1);
  assertNear(heightOf(hauler, stone), lifted, 0.05);

  hauler.hauling.input({ pull: -1 });
  game.run(2);
  hauler.hauling.input({ pull: 0 });
  game.run(1);
  assertNear(heightOf(hauler, stone), lifted - 2 * 1.5 / 4, 0.1);

  await game.ask(hauler.hauling.letGo());
  assertFallsAsleep(game);
  assertNear(heightOf(hauler, stone), 0.35, 0.02);
});

Deno.test("a cut tackle drops its stone, and works again after a reset", async () => {
  using game = await playground({ clients: 0 });
  const { host } = game;
  game.run(3);

  const stone = await haul(game, host, "tackle");
  host.ropes.host.cut(host.hauling.heldBy(host.pawns.own).rope, { at: 0.1 });
  game.run(3);
  assertNear(heightOf(host, stone), 0.35, 0.02);

  await game.ask(host.playground.reset());
  game.run(3);
  assert.ok(heightOf(host, await haul(game, host, "tackle")) > 2);
});

Deno.test("the net holds crates of every size, spills them when cut, and is mended", async () => {
  using game = await playground({ clients: 0 });
  const { host } = game, { station } = host.playground, random = seededRandom(1);
  const near = (middle) => middle + 0.8 * (random() - 0.5);

  for (const name of ["lightCrate", "mediumCrate", "heavyCrate"]) {
    const [crate] = station(name).bodies;
    host.bodies.teleport(crate, { position: at(near(NET.centre.x), 2.5, near(NET.centre.z)) });
    assertFallsAsleep(game);
    assertNear(host.bodies.pose(crate).position, NET.centre, 0.9);
    assert.ok(heightOf(host, crate) > 0.7, `${name} is at ${heightOf(host, crate)}`);

    for (const rope of station("cargoNet").ropes) host.ropes.host.cut(rope, { at: 0.5 });
    game.run(3);
    assertBelow(heightOf(host, crate), 0.6);
    await game.ask(host.playground.reset());
    game.run(2);
  }
});

Deno.test("a guest throws a crate into the net, and takes it out again", async () => {
  using game = await playground();
  const [guest] = game.clients, [crate] = guest.playground.station("spareCrate").bodies;

  game.bring(guest, at(5, 0, 1.2), EAST);
  await game.ask(guest.carry.grab(crate));
  guest.pawns.input({ look: { yaw: Math.PI, pitch: 0 } });
  game.walk(guest, 0.95);
  guest.pawns.input({ look: { yaw: EAST, pitch: 0.6 } });
  game.walk(guest, 0.5);
  game.run(0.5);
  await game.ask(guest.carry.throw({ strength: 0.6 }));
  assertFallsAsleep(game);
  assertNear(guest.bodies.pose(crate).position, NET.centre, 1);
  assert.ok(heightOf(guest, crate) > 0.7);

  game.walk(guest, 1);
  await game.ask(guest.carry.grab(crate));
  guest.pawns.input({ look: { yaw: WEST, pitch: 0 } });
  game.walk(guest, 1);
  await game.ask(guest.carry.drop());
  assertFallsAsleep(game);
  assertBelow(guest.bodies.pose(crate).position.x, 8);
});

Deno.test("a grapple's line winds round the pillar, and draws its player in", async () => {
  using game = await playground();
  const [guest] = game.clients, { centre, radius } = PILLAR;

  for (const way of [1, -1]) {
    game.bring(guest, at(centre.x + 4, 1, centre.z), WEST);
    guest.pawns.input({ look: { yaw: WEST, pitch: 0.7 } });
    if (!guest.gear.active(guest.pawns.own)) await game.ask(guest.gear.equip(1));
    await game.ask(guest.gear.use());
    const { corrections } = guest.pawns.stats(), start = guest.swings.swingOf(guest.pawns.own);
    const length = distance(start.anchor, start.hand);

    let turned = 0, last = 0;
    guest.pawns.input({ move: { right: way } });
    for (let frame = 0; frame < 900 && Math.abs(turned) < 2 * Math.PI; frame++) {
      const { x, z } = placeOf(guest), yaw = Math.atan2(x - centre.x, z - centre.z);
      if (frame > 0) turned += Math.asin(Math.sin(yaw - last));
      guest.pawns.input({ look: { yaw: last = yaw, pitch: 0 } });
      game.run(1 / 60);
    }
    assert.ok(Math.abs(turned) >= 2 * Math.PI, `it went ${turned} rad round`);

    const { anchor, hand, rope } = guest.swings.swingOf(guest.pawns.own);
    assertBelow(distance(anchor, hand), length - 1);
    assert.equal(guest.pawns.stats().corrections, corrections);
    for (const room of game.rooms) {
      const isBehind = ({ x }) => x < centre.x - 0.7 * radius;
      assert.ok(drawn(room, rope).some(isBehind), "the line is drawn round the far side");
    }

    guest.pawns.input({ move: {} });
    await game.ask(guest.swings.letGo());
    game.run(1);
  }
  assertFallsAsleep(game);
});

Deno.test("a guest crosses the bridge on a level deck, which then sleeps on both peers", async () => {
  using game = await playground();
  const [guest] = game.clients;
  game.bring(guest, at(-6, -4, -36), WEST);

  guest.pawns.input({ move: { forward: 1 } });
  game.run(3.5, () => assertNear(placeOf(guest).y, -4, 0.15));
  guest.pawns.input({ move: {} });
  assertBelow(placeOf(guest).x, -19);

  assertFallsAsleep(game);
});

Deno.test("the bridge bears five who jump on one plank", async () => {
  using game = await playground({ clients: 0 });
  const { host } = game;
  for (const x of [-13.3, -12.7]) {
    for (const z of [-36, -35.4]) host.pawns.spawn({ position: at(x, -2, z) });
  }
  game.bring(host, at(-13, -3, -36.6));

  let frame = 0;
  game.run(4, () => host.pawns.input({ jump: frame++ % 20 < 10 }));
  assert.equal(host.ropes.stats().cuts, 0);
  assert.ok(placeOf(host).y > -4.5);
});

Deno.test("the bridge comes down wherever its two cables are cut, sleeps, and is mended", async () => {
  using game = await playground({ clients: 0 });
  const { host } = game, random = seededRandom(3);
  const planks = () => host.playground.station("bridge").bodies;

  // The first pair of cuts is spanned by the middle plank.
  for (const places of [[0.5, 0.5], [0.04, 0.04], [random(), random()], [random(), random()]]) {
    game.run(2);
    for (const plank of planks()) assertNear(heightOf(host, plank), -4.07, 0.03);

    const cables = host.playground.station("bridge").ropes;
    places.forEach((place, index) => host.ropes.host.cut(cables[index], { at: place }));
    assertFallsAsleep(game);

    const heights = planks().map((plank) => heightOf(host, plank));
    assertBelow(heights[3], -6);
    assert.ok(heights.filter((y) => y < -4.6).length >= 5, `cut at ${places}: ${heights}`);
    await game.ask(host.playground.reset());
  }
});

Deno.test("a joiner is put clear of everyone, also after a leave", async () => {
  using game = await playground({ clients: 2 });
  const { host, clients: [leaver] } = game;
  leaver.close();
  game.run(2);

  for (let joiners = 0; joiners < 2; joiners++) await game.join();
  game.run(1);

  const places = [...host.pawns.ids()].map((pawn) => host.pawns.view(pawn).position);
  assert.equal(places.length, 4);
  places.forEach((place, index) => {
    for (const other of places.slice(0, index)) assert.ok(distance(place, other) > 0.9);
  });
});
