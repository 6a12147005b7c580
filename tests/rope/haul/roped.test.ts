import assert from "node:assert/strict";
import { measureTether } from "../../bench/feel/tether.ts";
import { assertNear, at, box, distance, testBothSides } from "../../scene.ts";
import { cliffScene, EAST, fallOff, feetOf, migrate, runUntil, stand, TOP } from "./scene.ts";
import { walk, WEST } from "./scene.ts";

const PAIR = [at(-0.8, TOP, 0), at(-1.2, TOP, 0.5)];
const INLAND = [at(-20, TOP, 0), at(-21, TOP, 0)];
const heavy = (position, mass) => ({ position, mass });
const apart = ({ host, pawns }) => distance(feetOf(host, pawns[0]), feetOf(host, pawns[1]));

Deno.test("a chain of four holds a fall with small corrections and little stretch", async () => {
  const { tetherCorrectionCm, tetherStretchPercent } = await measureTether(1, 4);
  assert.ok(tetherCorrectionCm <= 10, `${tetherCorrectionCm} cm`);
  assert.ok(tetherStretchPercent <= 10, `${tetherStretchPercent}%`);
});

testBothSides("a rope to the world stops a pawn at its length, until it is cut", async (side) => {
  using game = await cliffScene(side, [at(-20, TOP, 0)]);
  const { host, players: [walker], pawns: [pawn] } = game;
  const rope = host.ropes.spawn({ from: at(-20, TOP + 1, 0), to: { pawn }, length: 4 });
  game.run(0.5);

  walk(walker, WEST);
  game.run(2);
  assertNear(feetOf(host, pawn).x, -24, 0.02);
  assert.equal(walker.hauling.strainOn(pawn), "taut");

  host.ropes.host.cut(rope, { at: 0.5 });
  game.run(1.5);
  assert.ok(feetOf(host, pawn).x < -28);
  assert.equal(walker.hauling.strainOn(pawn), undefined);
  assert.equal(walker.pawns.stats().corrections, 0);
});

testBothSides("a winch lifts a pawn off the ground", async (side) => {
  using game = await cliffScene(side, [at(-20, TOP, 0)]);
  const { host, pawns: [pawn] } = game;
  const rope = host.ropes.spawn({ from: at(-20, TOP + 7, 0), to: { pawn } });
  game.run(2, () => host.ropes.setLength(rope, Math.max(4, host.ropes.get(rope).length - 0.02)));
  game.run(1);

  assertNear(feetOf(host, pawn).y, TOP + 2, 0.05);
  assert.equal(host.hauling.strainOn(pawn), "hanging");
  assertNear(host.ropes.tension(rope), 785, 15);
});

Deno.test("two remote players who run apart stop without stretching or bouncing", async () => {
  using game = await cliffScene((game) => game.clients[0], [...INLAND], { clients: 2 });
  game.host.pawns.give(game.pawns[1], game.clients[1].player);
  game.run(1);

  walk(game.clients[0], EAST, { sprint: true });
  walk(game.clients[1], WEST, { sprint: true });
  const gaps = [];
  game.run(3, () => gaps.push(apart(game)));

  assert.ok(Math.max(...gaps) < 3.3, `${Math.max(...gaps)} m`);
  assert.ok(Math.min(...gaps.slice(90)) > 2.95, `${Math.min(...gaps.slice(90))} m`);
});

testBothSides("a pair walks on together at full speed", async (side) => {
  using game = await cliffScene(side, [at(-5, TOP, 0), at(-5, TOP, 1.5)]);
  for (const room of game.players) walk(room, WEST);
  game.run(3);
  for (const pawn of game.pawns) assertNear(feetOf(game.host, pawn).x, -18, 0.8);
});

testBothSides("a walker drags a lighter partner, but not its equal", async (side) => {
  for (const [mass, isDragged] of [[40, true], [80, false]]) {
    using game = await cliffScene(side, [INLAND[0], heavy(INLAND[1], mass)]);
    walk(game.players[0], EAST);
    game.run(4, () => assert.ok(apart(game) < 3.3));

    const moved = feetOf(game.host, game.pawns[1]).x + 21;
    assert.ok(isDragged ? moved > 2.5 : Math.abs(moved) < 0.01, `${mass} kg moved ${moved} m`);
  }
});

testBothSides("a standing pawn holds a fallen one, on a rope bent over the edge", async (side) => {
  using game = await cliffScene(side, PAIR);
  const { host, pawns: [faller, holder], ropes: [rope] } = game;
  fallOff(game);

  assertNear(feetOf(host, holder), PAIR[1], 0.02);
  assertNear(feetOf(host, faller).y, TOP - 2.3, 0.2);
  assertNear(host.ropes.seam.tautPath(rope).vias[0].y, TOP, 0.1);
  assertNear(host.ropes.tension(rope), 760, 40);
  for (const room of game.rooms) assert.equal(room.hauling.strainOn(faller), "hanging");

  host.pawns.remove(holder);
  game.run(2.5);
  assertNear(feetOf(host, faller).y, 0, 0.05);
});

testBothSides("too great a load drags its holder over, unless it braces", async (side) => {
  for (const [crouch, height] of [[false, 0], [true, TOP]]) {
    using game = await cliffScene(side, [heavy(PAIR[0], 160), PAIR[1]]);
    game.players[1].pawns.input({ crouch });
    fallOff(game, 4.5);
    assertNear(feetOf(game.host, game.pawns[1]).y, height, 0.05);
  }
});

Deno.test("a third on the rope backs up a holder that would be dragged", async () => {
  const places = [heavy(PAIR[0], 160), at(-1.5, TOP, 0), at(-4.4, TOP, 0)];
  using game = await cliffScene((game) => game.clients[0], places);
  fallOff(game, 4);

  assert.equal(game.host.hauling.strainOn(game.pawns[0]), "hanging");
  assertNear(feetOf(game.host, game.pawns[1]), places[1], 0.7);
});

const RESCUES = {
  "climbs its rope": ({ players }) => players[0].hauling.input({ pull: 1 }),
  "is hauled up by hand": ({ players }) => players[1].hauling.input({ pull: 1 }),
  "is towed up by a partner who walks away": ({ players }) => walk(players[1], WEST),
};
for (const [name, rescue] of Object.entries(RESCUES)) {
  testBothSides(`a fallen pawn ${name}, and gets onto the ledge`, async (side) => {
    using game = await cliffScene(side, PAIR);
    const { host, pawns: [faller], ropes: [rope] } = game, corrections = [0];
    fallOff(game);
    for (const room of game.rooms) room.pawns.on("corrected", (c) => corrections.push(c.distance));

    rescue(game);
    runUntil(game, () => host.pawns.view(faller).mode === "walking", 4);
    for (const room of game.players) room.hauling.input({ pull: 0 });
    stand(game.players[1]);
    game.run(1.5);

    assertNear(feetOf(host, faller).y, TOP, 0.03);
    assert.equal(host.ropes.get(rope).length, 3);
    assert.ok(Math.max(...corrections) < 0.15, `${corrections}`);
  });
}

testBothSides(
  "a climber stays where it stops, and lowers itself to the rope's end",
  async (side) => {
    using game = await cliffScene(side, [at(-0.8, TOP, 0)]);
    const { host, players: [climber], pawns: [pawn] } = game;
    host.ropes.spawn({ from: at(-1, TOP + 0.5, 0), to: { pawn }, length: 7 });
    game.run(0.5);
    fallOff(game, 4);
    const bottom = feetOf(host, pawn).y;

    climber.hauling.input({ pull: 1 });
    game.run(2);
    climber.hauling.input({ pull: 0 });
    game.run(1);
    assertNear(feetOf(host, pawn).y, bottom + 3, 0.25);

    climber.hauling.input({ pull: -1 });
    game.run(3.5);
    assertNear(feetOf(host, pawn).y, bottom, 0.15);
  },
);

testBothSides("a pair that walks off together falls freely", async (side) => {
  using game = await cliffScene(side, [at(-1, TOP, 0), at(-1, TOP, 2)]);
  for (const room of game.players) walk(room, EAST);
  game.run(2.4);
  for (const pawn of game.pawns) assertNear(feetOf(game.host, pawn).y, 0, 0.05);
});

testBothSides("a pawn drags a crate, and is dragged by a heavy one that falls", async (side) => {
  using game = await cliffScene(side, [at(-10, TOP, 0)]);
  const { host, players: [walker], pawns: [pawn] } = game;
  const crate = host.bodies.spawn({ shape: box(0.8), mass: 60, position: at(-8, TOP + 0.4, 0) });
  const rope = host.ropes.spawn({ from: { pawn }, to: { body: crate }, length: 3 });
  game.run(0.5);
  walk(walker, WEST);
  game.run(4);
  stand(walker);
  assert.ok(host.bodies.pose(crate).position.x < -11.5, `${host.bodies.pose(crate).position.x}`);
  host.ropes.remove(rope);

  host.pawns.teleport(pawn, at(-2, TOP, 0));
  const anvil = host.bodies.spawn({ shape: box(0.5), mass: 300, position: at(0.5, TOP + 0.5, 0) });
  host.ropes.spawn({ from: { pawn }, to: { body: anvil }, length: 4 });
  game.run(5);
  assert.ok(feetOf(host, pawn).y < 1, `${feetOf(host, pawn).y}`);
});

testBothSides("a teleported pair is not pulled back to where it hung", async (side) => {
  using game = await cliffScene(side, PAIR);
  const { host, pawns } = game;
  fallOff(game);

  pawns.forEach((pawn, index) => host.pawns.teleport(pawn, INLAND[index]));
  game.run(1.5);
  pawns.forEach((pawn, index) => assertNear(feetOf(host, pawn), INLAND[index], 0.03));

  // One that is taken beyond its rope alone is reeled back in.
  host.pawns.teleport(pawns[0], at(-10, TOP, 0));
  game.run(3);
  assertNear(apart(game), 3, 0.7);
});

Deno.test("a late joiner sees a pawn hang, and a new host goes on holding it", async () => {
  using game = await cliffScene((game) => game.clients[1], PAIR, { clients: 2 });
  const [faller, holder] = game.pawns;
  game.host.pawns.give(holder, game.clients[0].player);
  game.run(1);
  fallOff(game);
  const { y } = feetOf(game.host, faller);

  const late = await game.join();
  game.run(0.5);
  assert.equal(late.hauling.strainOn(faller), "hanging");

  const heir = migrate(game);
  game.run(1.5);
  assertNear(feetOf(heir, faller).y, y, 0.15);

  game.players[0].hauling.input({ pull: 1 });
  runUntil(game, () => heir.pawns.view(faller).mode === "walking", 4);
  assertNear(feetOf(heir, faller).y, TOP, 0.2);
});
