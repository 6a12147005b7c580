import assert from "node:assert/strict";
import { carry, controller, field, ownerMovement, pawns, ziplines } from "../../mod.ts";
import { hoverboard } from "../../examples/own_controller.ts";
import { assertNear, at, box, FAR, record, scene, testBothSides } from "../scene.ts";

const BALL = { kind: "sphere", radius: 0.3 };
const feet = (room, pawn = room.pawns.own) => room.pawns.view(pawn).position;
const speedOf = (room) =>
  Math.hypot(...["x", "z"].map((axis) => room.pawns.view(room.pawns.own).velocity[axis]));

const walk = ({ position }, { wish, seconds }, pace = 1) => ({
  position: at(
    position.x + 4 * pace * wish.x * seconds,
    position.y,
    position.z + 4 * pace * wish.z * seconds,
  ),
});
const walker = (name, options) =>
  controller({ name, step: (state, tick) => walk(state, tick, tick.speedFactor), ...options });

/** Everyone stands at the origin, under a line that runs 20 m along -Z, with an anvil at hand. */
async function yard(pick, features, pawn = {}) {
  const game = await scene({
    features: [...features, carry({ presets: { anvil: { weight: "heavy" } } })],
    link: FAR,
    spawn: () => ({ position: at(), ...pawn }),
  });
  const { host } = game, owner = pick(game);
  const line = host.ropes?.spawn({ preset: "zipline", from: at(0, 2.8, 0), to: at(0, 2.8, -20) });
  const anvil = host.carry.spawn({
    preset: "anvil",
    shape: box(0.4),
    mass: 40,
    position: at(1.2, 0.2, 0),
  });
  game.run(1);
  return Object.assign(game, { owner, line, anvil });
}

Deno.test("a pawn gets its override, else the first adapter that accepts it, else a built-in one", async () => {
  const only = (kind) => ({ accepts: (pawn) => pawn.kind.startsWith(kind) || `it is no ${kind}` });
  using game = await scene({
    features: [walker("boat", only("boat")), walker("craft", only("boat"))],
  });
  const { host: { pawns }, clients: [client] } = game;
  const bridgeOf = (options) => pawns.get(pawns.spawn({ position: at(), ...options })).bridge;

  assert.deepEqual(
    [{ kind: "boat", bridge: "craft" }, { kind: "boat" }, {}, { shape: BALL }, { bridge: null }]
      .map(bridgeOf),
    ["craft", "boat", "character", "default", null],
  );
  assert.throws(() => bridgeOf({ bridge: "boat" }), /"boat" cannot drive this pawn: it is no boat/);
  assert.throws(() => bridgeOf({ bridge: "bike" }), /no such bridge/);

  const changes = [];
  client.pawns.on("bridge-changed", ({ previous, bridge }) => changes.push([previous, bridge]));
  pawns.setBridge(client.pawns.own, "default");
  game.run(0.5);
  pawns.setBridge(client.pawns.own);
  game.run(0.5);
  assert.deepEqual(changes, [["character", "default"], ["default", "character"]]);
});

Deno.test("automatic selection can be turned off", async () => {
  using game = await scene({ features: [pawns({ selectBridges: false })] });
  assert.equal(game.clients[0].pawns.stats().bridge, null);
});

testBothSides("the default bridge stops at the first thing in its way", async (pick) => {
  using game = await scene({
    features: [pawns()],
    link: FAR,
    level: (physics) => physics.addStatic({ shape: box(1, 10, 10), position: at(5.5, 5, 0) }),
    spawn: () => ({ position: at(0, 2, 0), shape: BALL }),
  });
  const drone = pick(game).pawns.own;
  game.host.pawns.push(drone, at(5, 0, 1));
  game.run(3);
  for (const room of game.rooms) assertNear(feet(room, drone), at(4.7, 2, 0.94), 0.02);
});

for (
  const [kind, features, pawn] of [
    ["character", []],
    ["default", [], { shape: BALL, position: at(0, 0.5, 0) }],
    ["hoverboard", [hoverboard]],
  ]
) {
  testBothSides(
    `the ${kind} bridge rides a zipline to its end with no correction`,
    async (pick) => {
      using game = await yard(pick, [...features, ziplines()], pawn);
      const { owner } = game, heard = record(owner, ["ziplines.mounted", "ziplines.dismounted"]);

      owner.ziplines.mount(game.line);
      game.run(1);
      for (const room of game.rooms) assert.equal(room.pawns.view(owner.pawns.own).mode, "zipline");
      game.run(4);

      assert.deepEqual(heard, ["mounted", "dismounted: reached-end"]);
      assert.ok(feet(owner).z < -19);
      assert.deepEqual(owner.pawns.stats(), {
        bridge: kind,
        corrections: 0,
        correctionsSinceMount: 0,
        lastCorrection: 0,
      });
    },
  );
}

for (const [kind, features, top] of [["character", [], 4.5], ["hoverboard", [hoverboard], 8]]) {
  testBothSides(`a load slows the ${kind} bridge with no correction`, async (pick) => {
    using game = await yard(pick, features);
    const { owner } = game;
    owner.carry.grab(game.anvil);
    owner.pawns.input({ move: { forward: 1 } });
    game.run(3);
    assert.ok(owner.carry.speedFactor() < 0.8);
    assertNear(speedOf(owner), top * owner.carry.speedFactor(), 0.05);

    owner.carry.drop();
    owner.pawns.input({ move: { forward: -1 } });
    game.run(3);
    assertNear(speedOf(owner), top, 0.05);
    assert.deepEqual([owner.pawns.stats().corrections, game.warnings], [0, []]);
  });
}

testBothSides("a load slows the default bridge", async (pick) => {
  using game = await yard(pick, [], { shape: BALL, position: at(0, 1, 0) });
  const { owner } = game;
  owner.carry.grab(game.anvil);
  game.run(1);
  game.host.pawns.push(owner.pawns.own, at(0, 0, 2));
  game.run(1);
  const from = feet(owner).z;
  game.run(1);
  assert.ok(owner.carry.speedFactor() < 0.8);
  assertNear(feet(owner).z - from, 2 * owner.carry.speedFactor(), 0.01);
});

testBothSides("the hoverboard's own input and state are predicted", async (pick) => {
  using game = await yard(pick, [hoverboard]);
  const { owner } = game, pawn = owner.pawns.own;
  owner.pawns.input({ move: { forward: 1 } });
  game.run(2);

  owner.hoverboard.input({ boost: true });
  game.run(1 / 60);
  assertNear(speedOf(owner), 14, 0.1);
  game.run(0.5);
  assertNear(game.host.hoverboard.state(pawn).recharge, 0.6, 0.15);
  assert.equal(game.clients[0].pawns.view(pawn).mode, "gliding");
  assert.equal(owner.pawns.stats().corrections, 0);
});

testBothSides("a controller is given each push once, and is told of a replay", async (pick) => {
  const steps = [];
  const noting = controller({
    name: "noting",
    state: { pushed: field.number({ step: 0.01 }) },
    step({ pushed }, { pawn, push, isReplay }) {
      steps.push({ pawn, isReplay });
      return { pushed: pushed + push.x };
    },
  });
  using game = await scene({ features: [noting], link: FAR });
  const owner = pick(game), pawn = owner.pawns.own;
  steps.length = 0;

  game.host.pawns.push(pawn, at(3, 0, 0));
  game.run(1);

  assert.deepEqual([game.host, owner].map((room) => room.noting.state(pawn).pushed), [3, 3]);
  assert.equal(steps.some((step) => step.pawn === pawn && step.isReplay), !owner.isHost);
});

testBothSides(
  "a controller that ignores the speed factor is named in one warning",
  async (pick) => {
    using game = await yard(pick, [
      controller({ name: "reckless", step: (state, tick) => walk(state, tick) }),
    ]);
    game.owner.pawns.input({ move: { forward: 0.1 } });
    game.run(1);
    assert.deepEqual(game.warnings, []);

    game.owner.carry.grab(game.anvil);
    game.run(5);
    // Once on each machine that runs it.
    assert.equal(game.warnings.length, game.owner.isHost ? 1 : 2);
    assert.match(game.warnings[0], /"reckless" never reads speedFactor/);
  },
);

testBothSides("a controller that ignores a ride is dismounted stuck", async (pick) => {
  using game = await yard(pick, [
    walker("stubborn", { follow: ({ position }) => position }),
    ziplines(),
  ]);
  const heard = record(game.owner, ["ziplines.dismounted"]);
  game.owner.ziplines.mount(game.line);
  game.run(4);
  assert.deepEqual(heard, ["dismounted: stuck"]);
});

testBothSides(
  "a pawn with no bridge mounts, is not moved, is never stuck, and is warned of",
  async (pick) => {
    using game = await yard(pick, [ziplines()], { bridge: null });
    const heard = record(game.owner, ["ziplines.mounted", "ziplines.dismounted"]);
    game.owner.ziplines.mount(game.line);
    game.run(8);

    assert.equal(heard[0], "mounted");
    assert.ok(!heard.includes("dismounted: stuck"));
    assertNear(feet(game.owner), at(), 0.001);
    assert.equal(game.warnings.length, game.owner.isHost ? 1 : 2);
    assert.match(game.warnings[0], /has no bridge/);
  },
);

Deno.test("a controller that throws is reported, and its pawn stays put", async () => {
  using game = await scene({
    features: [controller({ name: "broken", step: () => ({ position: at(NaN) }) })],
    clients: 0,
  });
  assert.match(game.errors.splice(0)[0].message, /The bridge "broken" threw/);
  assertNear(feet(game.host), at(), 0.001);
  assert.throws(
    () => walker("clash", { state: { mode: field.boolean() } }),
    /cannot have the key "mode"/,
  );
});

/** Movement code that runs once a frame, and keeps its own state. */
function freeRunner(room) {
  const runner = { position: at(), speed: 0, heedsLoad: true, pushes: [], factor: 1 };
  runner.frame = () => {
    const velocity = at(0, 0, -runner.speed * (runner.heedsLoad ? runner.factor : 1));
    runner.position = { ...runner.position, z: runner.position.z + velocity.z / 60 };

    const orders = room.runner.report({ position: runner.position, velocity, mode: "running" });
    runner.position = orders.place?.position ?? runner.position;
    runner.factor = orders.speedFactor;
    if (orders.push.x !== 0) runner.pushes.push(orders.push.x);
  };
  return runner;
}
const runners = () => ownerMovement({ name: "runner", maxSpeed: 5 });

testBothSides("an owner moves its own pawn, and takes teleports and pushes", async (pick) => {
  using game = await yard(pick, [runners()]);
  const { owner, host } = game, pawn = owner.pawns.own, runner = freeRunner(owner);
  runner.speed = 5;
  game.run(2, runner.frame);
  assertNear(runner.position.z, -10, 0.1);
  assert.equal(game.clients[0].pawns.view(pawn).mode, "running");

  host.pawns.teleport(pawn, at(30, 0, 0));
  game.run(1, runner.frame);
  assert.equal(owner.pawns.stats().corrections, 0);
  host.pawns.push(pawn, at(3, 0, 0));
  runner.speed = 0;
  game.run(1, runner.frame);

  assert.deepEqual([runner.position.x, runner.pushes, game.warnings], [30, [3], []]);
  for (const room of game.rooms) assertNear(feet(room, pawn), runner.position, 0.01);
});

testBothSides("the host holds an owner to its speed, and to the speed factor", async (pick) => {
  using game = await yard(pick, [runners()]);
  const { owner, host } = game, pawn = owner.pawns.own, runner = freeRunner(owner);
  owner.carry.grab(game.anvil);
  game.run(1, runner.frame);
  Object.assign(runner, { speed: 5, heedsLoad: false });
  game.run(4, runner.frame);

  assert.ok(runner.factor < 0.8);
  assert.ok(-feet(host, pawn).z <= 4 * 5 * runner.factor * 1.05 + 1.4);
  assert.match(game.warnings[0], /"runner" moved a pawn faster/);

  runner.speed = 0;
  runner.position = at(90, 0, 0);
  game.run(1, runner.frame);
  assert.deepEqual([feet(host, pawn).x, runner.position.x], [0, 0]);
});

testBothSides("a ride moves a pawn that its owner otherwise moves", async (pick) => {
  using game = await yard(pick, [runners(), ziplines()]);
  const { owner } = game,
    runner = freeRunner(owner),
    heard = record(owner, ["ziplines.dismounted"]);
  game.run(0.2, runner.frame);
  owner.ziplines.mount(game.line);
  game.run(5, runner.frame);

  assert.deepEqual([heard, game.warnings], [["dismounted: reached-end"], []]);
  assertNear(runner.position.z, -19, 0.2);
  assertNear(feet(game.host, owner.pawns.own), runner.position, 0.01);
  assert.equal(owner.pawns.stats().corrections, 0);
});

Deno.test("an honest owner at its top speed is never put back, at 20 frames a second", async () => {
  using game = await yard((game) => game.clients[0], [runners()]);
  const { owner } = game, start = game.network.now;
  game.hide(owner);

  let frame = 0, placings = 0;
  game.run(10, (now) => {
    if (frame++ % 3 !== 0) return;
    const position = at(0, 0, -5 * (now - start) / 1000);
    if (owner.runner.report({ position, velocity: at(0, 0, -5) }).place) placings++;
    owner.update(now);
  });

  assert.deepEqual([placings, game.warnings], [1, []]);
  assertNear(feet(game.host, owner.pawns.own).z, -49, 1);
});
