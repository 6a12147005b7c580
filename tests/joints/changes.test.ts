import assert from "node:assert/strict";
import { pose, quat, vec } from "../../common/mod.ts";
import { bodies, carry, defineFeature, levels, ropes } from "../../mod.ts";
import { assertNear, at, box, distance, FAR, record } from "../scene.ts";
import {
  anyHeading,
  anyRotation,
  assertBelow,
  assertWithin,
  cart,
  forSeeds,
  G,
  hostOf,
  jointScene,
  ragdoll,
  runToRest,
  site,
  widestGap,
  X,
  Y,
  Z,
} from "./rig.ts";

const placeOf = (room, body) => room.bodies.pose(body).position;

function hangDoor(room, more = {}) {
  const { body, joint } = site(room, at(0, 1.1, -1.5)),
    door = body(box(1, 2, 0.1), 20, at(0.5, 0, 0));
  return { door, hinge: joint("hinge", door, null, at(), Y, more) };
}

Deno.test("a door rides a kinematic wagon that starts, turns and stops at once", () =>
  forSeeds(5, async (dice) => {
    let course;
    const driver = defineFeature({
      name: "driver",
      version: 1,
      needs: [bodies()],
      setup: (net, { bodies }) =>
        net.step("prepare", { host: () => course && bodies.move(wagon, course()) }),
    });
    using game = await jointScene({ features: [driver] });
    const { host } = game,
      heading = anyHeading(dice),
      { body, joint, direction } = site(host, at(0, 1, 0), heading);
    const wagon = body(box(2, 0.4, 5), 1, at(), { kinematic: true });
    const door = body(box(1, 2, 0.1), dice.spread(1, 300), at(0.5, 1.1, 0));
    const hinge = joint("hinge", door, wagon, at(0, 1, 0), Y, { limits: { min: -1, max: 1 } });
    runToRest(game, host, 3);

    let gap = 0, now = { position: at(0, 1, 0), rotation: heading };
    const angles = [];
    const watch =
      () => (angles.push(host.joints.angle(hinge)), gap = Math.max(gap, widestGap(host)));
    const step = direction(at(0, 0, dice.between(3, 15) / 60));
    course = () => now = { ...now, position: vec.add(now.position, step) };
    game.run(1, watch);
    assertNear(Math.max(...angles), 1, 0.02);

    course = undefined;
    game.run(1.5, watch);
    assertNear(Math.min(...angles), -1, 0.02);

    const turn = quat.fromAxisAngle(vec.normalize(at(0.3, 1, 0)), dice.between(0.5, 2) / 60);
    course = () =>
      now = {
        position: vec.add(now.position, at(0, 0.05, 0)),
        rotation: quat.multiply(turn, now.rotation),
      };
    game.run(2, watch);
    assertBelow(gap, 0.005, "the gap");
  }));

Deno.test("a teleported part brings the rest along, with no jolt", () =>
  forSeeds(4, async (dice) => {
    using game = await jointScene();
    const { host } = game, parts = { mass: 200, wheelMass: 5, radius: 0.3 };
    const { chassis, wheels, axles } = cart(site(host, at()), parts);
    for (const axle of axles) {
      host.joints.set(axle, { motor: { speed: 10, force: 50 }, breakForce: 5000 });
    }
    game.run(2);
    const angle = host.joints.angle(axles[0]), leader = dice.seed % 2 ? chassis : wheels[2];
    const offset = () => pose.toLocal(host.bodies.pose(chassis), placeOf(host, wheels[1])),
      before = offset();

    host.bodies.teleport(leader, { position: at(50, 30, -20), rotation: anyRotation(dice) });
    game.run(1 / 60);
    assertNear(placeOf(host, leader), at(50, 30, -20), 0.02);
    assertNear(offset(), before, 0.005);
    assertNear(host.joints.angle(axles[0]), angle, 0.2);
    game.run(1);
    assert.equal([...host.joints.ids()].length, 4);
    assertNear(host.bodies.motion(chassis).linear, at(0, -G, 0), 0.3);
  }));

Deno.test("a door that is teleported shut keeps its hinge, and one that is taken away breaks it", async () => {
  using game = await jointScene({ clients: 1 });
  const { host, clients: [client] } = game,
    heard = record(client, ["joints.broke", "joints.removed"]);
  const { door, hinge } = hangDoor(host, {
    limits: { min: 0, max: 5 },
    motor: { speed: 4, force: 200 },
  });
  const knob = host.bodies.spawn({ shape: box(0.1), mass: 1, position: at(0.9, 1.1, -1.4) });
  host.joints.spawn({ kind: "fixed", body: knob, to: door });
  game.run(3);
  assertNear(client.joints.angle(hinge), 5, 0.01);

  host.joints.set(hinge, { motor: null });
  host.bodies.teleport(door, { position: at(0.6, 1.1, -1.5), rotation: quat.IDENTITY });
  runToRest(game, host, 5);
  assertNear(client.joints.angle(hinge), 0, 0.02);
  assertNear(placeOf(host, knob), at(0.9, 1.1, -1.4), 0.02);
  assert.deepEqual(heard, []);

  host.bodies.teleport(door, { position: at(20, 1.1, 0) });
  game.run(1);
  assert.deepEqual(heard, ["broke: separated", "removed"]);
  assert.equal(client.joints.of(door).length, 1);
});

Deno.test("a ragdoll dangles from the part that is carried, and is whole when it is thrown", async () => {
  using game = await jointScene({ features: [carry()], spawn: () => at() });
  const { host } = game, doll = ragdoll(site(host, at(0, 0, -1.5)), 0.5), pawn = host.pawns.own;
  host.carry.enable(doll.chest);
  runToRest(game, host, 15);
  assert.equal(host.carry.host.grab(pawn, doll.chest), undefined);
  game.run(1);
  host.pawns.input({ move: { forward: 1 } });
  game.run(2);
  host.pawns.input({ move: {} });
  game.run(3);
  assert.ok(distance(placeOf(host, doll.left.foot), at(0, 0, -1.5)) > 3);
  assertBelow(widestGap(host), 0.01, "the gap in the hand");

  host.pawns.teleport(pawn, at(60, 0, 0));
  game.run(1);
  assertBelow(distance(placeOf(host, doll.head), at(60, 1, 0)), 2, "the way to the holder");
  assert.equal(host.carry.host.throw(pawn), undefined);
  runToRest(game, host, 15);
  assert.equal([...host.joints.ids()].length, 10);
  assertBelow(widestGap(host), 0.01, "the gap on the ground");
});

Deno.test("a body that is jointed to the world cannot be carried off", async () => {
  using game = await jointScene({ features: [carry()], spawn: () => at() });
  const { host } = game, heard = record(host, ["carry.released", "joints.removed"]);
  const { body, joint } = site(host, at(0, 2.5, -1));
  const [link, lamp] = [
    body(box(0.1, 1, 0.1), 1, at(0, -0.5, 0)),
    body(box(0.3), 3, at(0, -1.15, 0)),
  ];
  joint("ball", link, null, at(), Y);
  joint("ball", lamp, link, at(0, -1, 0), Y);
  host.carry.enable(lamp);
  game.run(0.5);
  assert.equal(host.carry.host.grab(host.pawns.own, lamp), undefined);
  host.pawns.input({ move: { forward: -1 } });
  game.run(3);
  assert.equal(heard.length, 1);
  assert.match(heard[0], /^released/);
  assertBelow(widestGap(host), 0.005, "the gap");
});

Deno.test("a carried thing that catches on the level is let go, and stays in one piece", async () => {
  const level = (physics) => {
    for (const x of [-1.3, 1.3]) {
      physics.addStatic({ shape: box(2, 3, 0.3), position: at(x, 1.5, -1.6) });
    }
  };
  using game = await jointScene({ features: [carry()], spawn: () => at(), level });
  const { host } = game, heard = record(host, ["carry.released", "joints.removed"]);
  const { body, joint } = site(host, at(0, 0.2, -1));
  const [handle, pole] = [body(box(0.3), 3, at()), body(box(0.1, 0.1, 1.6), 2, at(0, 0, -1))];
  joint("ball", pole, handle, at(0, 0, -0.2), Z);
  host.joints.spawn({ kind: "fixed", body: body(box(3, 0.3, 0.3), 10, at(0, 0, -2)), to: pole });
  host.carry.enable(handle);
  game.run(1);

  assert.equal(host.carry.host.grab(host.pawns.own, handle), undefined);
  game.run(1);
  assert.deepEqual(heard, []);
  host.pawns.input({ move: { forward: -1 } });
  game.run(2);
  assert.deepEqual(heard, ["released: dropped"]);
  runToRest(game, host, 10);
  assertBelow(widestGap(host), 0.01, "the gap");
});

Deno.test("a joint goes with either of its bodies, and when one falls out of the world", async () => {
  using game = await jointScene({
    clients: 1,
    floor: false,
    features: [bodies({ fallLimit: -5 })],
  });
  const { host, clients: [client] } = game,
    heard = record(client, ["joints.removed", "bodies.removed"]);
  const { body, joint } = site(host, at());
  const chain = [1, 2, 3].map((y) => body(box(0.2, 0.9, 0.2), 5, at(0, 0.5 - y, 0)));
  chain.forEach((link, index) =>
    joint("ball", link, chain[index - 1] ?? null, at(0, -index, 0), Y)
  );
  runToRest(game, host, 3);

  host.bodies.remove(chain[0]);
  assert.equal([...host.joints.ids()].length, 1);
  game.run(3);
  assert.equal(heard.length, 6);
  assert.deepEqual([[...client.joints.ids()], client.joints.of(chain[1])], [[], []]);
});

Deno.test("joints go when the level changes, and the next level's work", async () => {
  using game = await jointScene({ clients: 1, features: [levels({ load() {} })] });
  const { host, clients: [client] } = game,
    heard = record(client, ["joints.spawned", "joints.removed"]);
  for (const name of ["first", "second"]) {
    host.levels.set(name);
    await game.settle(new Promise((resolve) => host.levels.on("everyone-ready", resolve)));
    const { hinge } = hangDoor(host, { motor: { speed: 1, force: 500 } });
    game.run(2);
    assertNear(host.joints.angle(hinge), 2, 0.1);
  }
  assert.deepEqual(heard, ["spawned", "removed", "spawned"]);
});

Deno.test("jointed bodies pass through each other unless they are to collide, until their last joint goes", async () => {
  using game = await jointScene();
  const { host } = game,
    stacks = [false, true].map((collide, index) => {
      const { body, joint } = site(host, at(5 * index, 0.5, 0));
      const [base, top] = [body(box(1), 50, at()), body(box(0.5), 5, at(0, 1, 0))];
      const options = { collide, limits: { min: -0.4, max: 0 } };
      return { top, sliders: [0, 1].map(() => joint("slider", top, base, at(), Y, options)) };
    });
  const heights = () => (game.run(2), stacks.map(({ top }) => +placeOf(host, top).y.toFixed(2)));
  assert.deepEqual(heights(), [1.1, 1.25]);
  host.joints.remove(stacks[0].sliders[0]);
  assert.deepEqual(heights(), [1.1, 1.25]);
  host.joints.remove(stacks[0].sliders[1]);
  assert.deepEqual(heights(), [1.25, 1.25]);
});

Deno.test("every peer reads a hinge's many turns and a slider's travel, through a join and a change of host", async () => {
  using game = await jointScene({ clients: 2, link: FAR });
  const { host } = game, { body, joint } = site(host, at(0, 5, 0));
  const mill = joint("hinge", body(box(2, 0.2, 0.2), 10, at()), null, at(), Z, {
    motor: { speed: -20, force: 500 },
  });
  const limits = { min: 0, max: 2 }, motor = { speed: 1, force: 500 };
  const lift = joint("slider", body(box(1), 10, at(4, 0, 0)), null, at(4, 0, 0), at(1, 1, 0), {
    limits,
    motor,
  });
  const ball = joint("ball", body(box(1, 0.2, 0.2), 10, at(8.5, 0, 0)), null, at(8, 0, 0), X, {
    cone: 0.7,
  });
  game.run(1);
  const late = await game.join();
  game.run(1);

  const angles = [];
  game.run(2, () => angles.push(late.joints.angle(mill)));
  assertBelow(
    Math.max(...angles.slice(1).map((angle, i) => Math.abs(angle - angles[i] + 20 / 60))),
    0.35,
    "the unevenness",
  );
  assertNear(late.joints.angle(mill), host.joints.angle(mill) + 4, 4);

  const before = host.joints.angle(mill);
  game.crash(host);
  game.run(8);
  const next = hostOf({ rooms: game.clients });
  assert.ok(next.joints.angle(mill) < before - 40);
  next.joints.set(mill, { motor: { speed: 0, force: 500 } });
  game.run(3);
  for (const room of game.clients) {
    assertNear(room.joints.angle(mill), next.joints.angle(mill), 0.002);
    assertNear(room.joints.travel(lift), 2, 0.002);
    assertNear(room.joints.tilt(ball), 0.7, 0.01);
    assert.deepEqual(room.joints.get(lift), next.joints.get(lift));
    assert.deepEqual([room.joints.angle(lift), room.joints.travel(mill), room.joints.tilt(mill)], [
      undefined,
      undefined,
      undefined,
    ]);
  }
  const blade = quat.rotate(next.bodies.pose(next.joints.get(mill).body).rotation, X);
  assertNear(blade, quat.rotate(quat.fromAxisAngle(Z, next.joints.angle(mill)), X), 0.01);
});

Deno.test("a swinging ragdoll whose joints can break stays whole under a new host", () =>
  forSeeds(2, async (dice) => {
    using game = await jointScene({ clients: 1, link: FAR, features: [ropes()] });
    const { host, clients: [next] } = game,
      doll = ragdoll(site(host, at(0, 3, 0), anyHeading(dice)));
    for (const joint of host.joints.ids()) {
      host.joints.set(joint, { breakForce: 3 * doll.mass * G });
    }
    const rope = host.ropes.spawn({
      from: at(dice.between(0.3, 1), 8, 0),
      to: { body: doll.head, point: at(0, 0.11, 0) },
    });
    game.run(2);
    game.crash(host);
    game.run(8);
    assert.ok(next.isHost);
    assert.equal([...next.joints.ids()].length, 10);
    assertBelow(widestGap(next), 0.002, "the gap");
    assertWithin(next.ropes.tension(rope), doll.mass * G, 0.1, "the tension");
  }));
