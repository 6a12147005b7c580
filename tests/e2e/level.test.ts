// The playground's level on the test network, without a browser.

import assert from "node:assert/strict";
import { Errands } from "../../examples/playground/bot/errands.ts";
import { BALLOON, LIFT } from "../../examples/playground/level/structures.ts";
import { assertNear, at, record } from "../scene.ts";
import { awakeIn, EAST, placeOf, playground, SOUTH, WEST } from "./level.ts";
import { stateOf } from "./playground_state.ts";

const machine = ({ interactables }, kind) =>
  [...interactables.ids()].find((id) => interactables.get(id).kind === kind);

Deno.test("at 150 ms and 5% loss, all peers agree after a cut, a ride and a throw", async () => {
  using game = await playground({ clients: 2 });
  const [cutter, rider] = game.clients, { station } = game.host.playground;
  const events = ["ropes.cut", "ziplines.dismounted", "carry.released"];
  const heard = game.rooms.map((room) => record(room, events));

  cutter.pawns.input({ look: { yaw: 0.32, pitch: 0 } });
  game.walk(cutter, 1.05);
  await game.ask(cutter.ropes.cut(station("hangingCrate").ropes[0], { at: 0.8 }));
  game.run(1);

  rider.pawns.input({ look: { yaw: -0.26, pitch: 0 } });
  game.walk(rider, 2.15);
  await game.ask(rider.ziplines.mount(station("zipline").ropes[0]));
  game.run(5);

  game.walk(game.host, 0.5);
  game.run(0.5);
  await game.ask(game.host.carry.grab(station("lightCrate").bodies[0]));
  await game.ask(game.host.carry.throw({ strength: 0.6 }));
  game.run(4);

  await game.join();
  game.run(2);

  const truth = stateOf(game.host);
  assertNear(truth.hangingCrate.position.y, 0.325, 0.02);
  assert.ok(truth.lightCrate.position.z < 0);
  assert.ok(truth.pawns[rider.pawns.own].position.z < -30);
  for (const lines of heard) {
    assert.deepEqual(lines, ["cut", "dismounted: reached-end", "released: thrown"]);
  }

  for (const client of game.clients) {
    const seen = stateOf(client);
    assert.ok(seen.hangingCrate.isCut);
    assert.deepEqual([...client.ropes.ids()].sort(), [...game.host.ropes.ids()].sort());
    assertNear(seen.hangingCrate.position, truth.hangingCrate.position, 0.005);
    assertNear(seen.lightCrate.position, truth.lightCrate.position, 0.005);
    for (const pawn in truth.pawns) {
      assertNear(seen.pawns[pawn].position, truth.pawns[pawn].position, 0.01);
    }
  }
});

Deno.test("left alone, the level stays whole and comes to rest", async () => {
  using game = await playground({ clients: 0 });
  game.run(30);

  assert.equal(game.host.ropes.stats().cuts, 0);
  assert.deepEqual(awakeIn(game.host), []);
});

Deno.test("the tour leads over the bridge, through the gate, up the lift and across both gaps", async () => {
  using game = await playground();
  const [tourist] = game.clients;
  const runUntil = (what, isDone) => {
    for (let frame = 0; frame < 900 && !isDone(); frame++) game.run(1 / 60);
    assert.ok(isDone(), `${what}: the tourist is at ${JSON.stringify(placeOf(tourist))}`);
  };

  game.bring(tourist, at(-6, -4, -36), WEST);
  game.walk(tourist, 5);
  assertNear(placeOf(tourist), at(-23.5, -4, -36), 0.3);

  game.bring(tourist, at(-22, -4, -37), WEST);
  await game.ask(tourist.interactables.use(machine(tourist, "winch")));
  game.run(2.5);
  game.bring(tourist, at(-22, -4, -36), WEST);
  game.walk(tourist, 1);
  assert.ok(placeOf(tourist).x < -26);

  game.bring(tourist, at(-29.6, -3.7, -30.4), SOUTH);
  await game.ask(tourist.interactables.use(machine(tourist, "lever")));
  runUntil("the lift", () => placeOf(tourist).y > 2);
  game.walk(tourist, 1);
  assertNear(placeOf(tourist).y, 2, 0.05);

  game.bring(tourist, at(-30, 2, -19), SOUTH);
  tourist.pawns.input({ move: { forward: 1 }, sprint: true });
  const [rope] = tourist.playground.station("swing").ropes;
  runUntil("the edge", () => placeOf(tourist).z > -15.2);
  tourist.pawns.input({ jump: true });
  runUntil("the rope", () => !tourist.swings.check.takeHold(rope));
  tourist.swings.takeHold(rope);
  tourist.pawns.input({ jump: false, sprint: false });
  runUntil("the far side", () => placeOf(tourist).z > -8);
  tourist.swings.letGo();
  game.walk(tourist, 1.2);
  assertNear(placeOf(tourist).y, 1, 0.05);

  game.bring(tourist, at(-22, 1, BALLOON.centre.z), EAST);
  tourist.pawns.input({ look: { yaw: EAST, pitch: 0.85 } });
  await game.ask(tourist.gear.equip(1));
  await game.ask(tourist.gear.use());
  tourist.pawns.input({ move: { forward: 1 }, sprint: true });
  runUntil("the camp", () => placeOf(tourist).x > -11);
  tourist.swings.letGo();
  game.walk(tourist, 1.2);
  assertNear(placeOf(tourist).y, 0, 0.05);
});

Deno.test("the wrecking ball topples its tower once its tether is cut", async () => {
  using game = await playground({ clients: 0 });
  const { host } = game, { ropes: [tether], bodies } = host.playground.station("wreckingBall");
  const topCrate = () => host.bodies.pose(bodies.at(-1)).position;
  assertNear(topCrate(), at(11.5, -2.625, -38.8), 0.05);

  game.bring(host, at(10.5, -4, -31));
  await game.ask(host.ropes.cut(tether, { at: 0.5 }));
  game.run(2.2);

  assert.ok(topCrate().z < -40);
});

Deno.test("the frayed rope bears one crate, and tears under three", async () => {
  using game = await playground({ clients: 0 });
  const { bodies, ropes, playground: { station } } = game.host, cuts = [];

  for (
    const [name, x, z] of [["firstLoad", -0.42, 0.4], ["secondLoad", 0.42, 0.4], [
      "thirdLoad",
      0,
      -0.38,
    ]]
  ) {
    bodies.teleport(station(name).bodies[0], { position: at(4 + x, -2.7, -44 + z) });
    game.run(3);
    cuts.push(ropes.stats().cuts);
  }

  assert.deepEqual([cuts[0], cuts[2]], [0, 1]);
});

Deno.test("a new host mends the bridge, and puts back who fell through it", async () => {
  using game = await playground({ clients: 2 });
  const { host, clients: [faller] } = game, ropeCount = [...host.ropes.ids()].length;

  game.bring(faller, at(-11.6, -3.9, -36));
  for (const rope of host.playground.station("bridge").ropes.slice(0, 2)) {
    host.ropes.host.cut(rope, { at: 0.5 });
  }
  game.run(0.5);
  host.close();
  let lowest = placeOf(faller);
  game.run(6, () => lowest = placeOf(faller).y < lowest.y ? placeOf(faller) : lowest);
  // The falling bridge may fling it toward either bank.
  assert.ok(lowest.y < -25);
  assertNear(placeOf(faller), lowest.x > -13 ? at(1, -4, -36) : at(-21, -4, -35), 0.05);

  await game.ask(faller.playground.reset());
  game.run(1);
  for (const room of game.clients) assert.equal([...room.ropes.ids()].length, ropeCount);

  game.bring(faller, at(-6, -4, -36), WEST);
  game.walk(faller, 3.5);
  assert.ok(placeOf(faller).x < -19);
});

Deno.test("a reset stops the lift, and every peer hears who asked", async () => {
  using game = await playground();
  const { host, clients: [asker] } = game, lever = machine(host, "lever"), heard = [];
  for (const room of game.rooms) room.playground.onReset(({ player }) => heard.push(player));
  const lift = [...host.bodies.ids()].find((body) => host.bodies.get(body).kind === "lift");

  host.interactables.host.use(lever);
  for (let second = 0; host.bodies.pose(lift).position.y < -2; second++) {
    assert.ok(second < 12, "the lift rises");
    game.run(1);
  }
  await game.ask(asker.playground.reset());
  game.run(4);

  assert.deepEqual(heard, [asker.player, asker.player]);
  assert.equal(asker.interactables.get(lever).value, 0);
  assertNear(asker.bodies.pose(lift).position, LIFT.centre, 0.02);
});

Deno.test("a bot throws at both ends of the zipline, and rides it both ways", async () => {
  using game = await playground();
  const errands = new Errands(game.clients[0]);
  const heard = record(game.host, ["carry.released", "ziplines.dismounted"]);

  game.run(40, () => errands.think());

  const lap = ["released: thrown", "dismounted: reached-end"];
  assert.deepEqual(heard.slice(0, 4), [...lap, ...lap]);
});
