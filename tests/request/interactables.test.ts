import assert from "node:assert/strict";
import { carry, interactables } from "../../mod.ts";
import { assertNear, at, box, FAR, record, scene, testBothSides } from "../scene.ts";
import { outcomes } from "./bells.ts";

const EVENTS = ["interactables.hold-began", "interactables.hold-ended", "interactables.used"];
const remote = (game) => game.clients[0];

/** Three players stand together, 1 m from one interactable with this preset. */
async function workshop(side, preset, { behaviours, ...options } = {}) {
  const game = await scene({
    features: [interactables({ presets: { thing: preset }, behaviours }), carry()],
    clients: 2,
    link: FAR,
    spawn: () => at(),
    ...options,
  });
  const thing = game.host.interactables.spawn({ preset: "thing", position: at(0, 1, -1) });
  game.run(0.5);

  const player = side(game);
  return Object.assign(game, {
    thing,
    player,
    pawn: player.pawns.own,
    watcher: game.clients[1],
    heard: game.rooms.map((room) => record(room, EVENTS)),
    read: (key) => game.rooms.map((room) => room.interactables.get(thing)?.[key]),
    async press(room = player) {
      const [outcome] = await outcomes(game, room.interactables.use(thing));
      game.run(0.2);
      return outcome;
    },
  });
}

testBothSides("an instant use adds one, and wraps at the largest value", async (side) => {
  using game = await workshop(side, {});
  assert.equal(await game.press(), "accepted");
  assert.deepEqual(game.read("value"), [1, 1, 1]);

  game.host.interactables.setValue(game.thing, 2_147_483_647);
  await game.press();
  assert.deepEqual(game.read("value"), [0, 0, 0]);
  for (const heard of game.heard) assert.deepEqual(heard, ["used", "used"]);
});

testBothSides("a toggle starts from its preset, and writes 0 over anything else", async (side) => {
  using game = await workshop(side, { behaviour: "toggle", startsOn: true });
  const values = [game.read("value")[2]];
  game.watcher.interactables.on("used", ({ value }) => values.push(value));

  await game.press();
  await game.press();
  game.host.interactables.setValue(game.thing, -7);
  await game.press();

  assert.deepEqual(values, [1, 0, 1, 0]);
  const plain = game.host.interactables.spawn({ preset: "toggle", position: at() });
  assert.equal(game.host.interactables.get(plain).value, 0);
});

testBothSides(
  "two uses in one tick are two events, though the value is as before",
  async (side) => {
    using game = await workshop(side, { behaviour: "toggle" });
    const { use } = game.player.interactables;

    await outcomes(game, use(game.thing), use(game.thing));
    game.run(0.5);

    for (const heard of game.heard) assert.deepEqual(heard, ["used", "used"]);
    assert.deepEqual(game.read("value"), [0, 0, 0]);
  },
);

testBothSides("a hold's gauge starts at the press, and every peer can read it", async (side) => {
  using game = await workshop(side, { behaviour: "hold", holdTime: 3 });
  const { player, pawn, thing } = game;

  player.interactables.use(thing);
  for (let frame = 1; frame <= 90; frame++) {
    game.run(1 / 60);
    assertNear(player.interactables.get(thing).gauge, frame / 180, 1e-9);
  }
  assert.deepEqual(game.read("user"), [pawn, pawn, pawn]);
  assert.deepEqual(game.read("phase"), ["engaged", "engaged", "engaged"]);
  for (const gauge of game.read("gauge")) assertNear(gauge, 0.45, 0.08);
  assert.equal(await game.press(game.watcher), "not-usable");

  game.run(2);
  for (const heard of game.heard) {
    assert.deepEqual(heard, ["hold-began", "hold-ended: completed", "used"]);
  }
  assert.deepEqual([game.read("value"), game.read("gauge")], [[1, 1, 1], [0, 0, 0]]);
});

testBothSides("the shortest hold completes once", async (side) => {
  using game = await workshop(side, { behaviour: "hold", holdTime: 0.05 });
  await game.press();
  game.run(2);
  for (const heard of game.heard) {
    assert.deepEqual(heard, ["hold-began", "hold-ended: completed", "used"]);
  }
});

Deno.test("a client whose clock runs fast cannot finish a hold sooner", async () => {
  using game = await workshop(remote, { behaviour: "hold", holdTime: 3 }, { link: {} });
  const { player } = game;
  game.hide(player);
  let start;
  const hurry = (now) => player.update(now + (now - (start ??= now)));

  player.interactables.use(game.thing);
  game.run(2.7, hurry);
  assert.equal(game.read("value")[0], 0);
  game.run(1, hurry);
  assert.equal(game.read("value")[0], 1);
});

const CANCELLATIONS = {
  "letting go": ["released", ({ player }) => player.interactables.release()],
  "the host's release": ["released", ({ host, pawn }) => host.interactables.host.release(pawn)],
  "walking off": ["out-of-reach", ({ player }) => player.pawns.input({ move: { forward: -1 } })],
  "a door closing": [
    "no-line-of-sight",
    ({ host }) =>
      host.bodies.spawn({ shape: box(4, 4, 0.05), position: at(0, 2, -0.4), kinematic: true }),
  ],
  "running": ["moved", ({ player }) => player.pawns.input({ move: { right: 1 }, sprint: true })],
  "disabling it": ["disabled", ({ host, thing }) => host.interactables.setEnabled(thing, false)],
  "removing it": ["removed", ({ host, thing }) => host.interactables.remove(thing)],
  "handing the pawn over": ["owner-lost", ({ host, pawn }) => host.pawns.give(pawn, null)],
};

for (const [cause, [reason, cancel]] of Object.entries(CANCELLATIONS)) {
  testBothSides(`${cause} ends a hold as ${reason}, with the value untouched`, async (side) => {
    using game = await workshop(side, { behaviour: "hold", holdTime: 2, speedLimit: 4.5 });
    await game.press();

    cancel(game);
    game.run(3);

    for (const heard of game.heard) {
      assert.deepEqual(heard, ["hold-began", `hold-ended: ${reason}`]);
    }
    assert.ok(game.read("value").every((value) => !value));
    assert.equal(game.player.pawns.stats().corrections, 0);
  });
}

testBothSides("when both sides cancel, a hold still ends once", async (side) => {
  using game = await workshop(side, { behaviour: "hold" });
  await game.press();

  const release = game.player.interactables.release();
  game.host.interactables.setEnabled(game.thing, false);
  assert.deepEqual(await outcomes(game, release), ["not-holding"]);
  game.run(3);

  for (const heard of game.heard) assert.equal(heard.length, 2);
  assert.deepEqual(game.read("value"), [0, 0, 0]);
  assert.deepEqual(game.read("phase"), ["disabled", "disabled", "disabled"]);
});

testBothSides("a grace time forgives a short bump, and not a long one", async (side) => {
  const preset = { behaviour: "hold", reach: 20, holdTime: 9, speedLimit: 1, speedGrace: 0.4 };
  using game = await workshop(side, preset);
  await game.press();

  for (const [seconds, phase] of [[0.2, "engaged"], [0.2, "engaged"], [0.5, "idle"]]) {
    game.player.pawns.input({ move: { right: 1 } });
    game.run(seconds);
    game.player.pawns.input({ move: {} });
    game.run(0.7);
    assert.deepEqual(game.read("phase"), [phase, phase, phase]);
  }
});

testBothSides("a winch on a lift can be held by a pawn that rides the lift", async (side) => {
  using game = await workshop(side, { behaviour: "hold", speedLimit: 0.5 });
  const { host, player, watcher } = game;
  const lift = host.bodies.spawn({
    shape: box(4, 0.2, 4),
    position: at(20, 1, 0),
    kinematic: true,
  });
  const winch = host.interactables.spawn({ preset: "thing", body: lift, position: at(0, 1, -1) });
  host.pawns.teleport(game.pawn, at(20, 1.2, 0));
  game.run(1);

  let y = 1;
  const rise = () => host.bodies.move(lift, { position: at(20, y += 0.05, 0) });
  game.run(1, rise);
  player.interactables.use(winch);
  game.run(2, rise);
  game.run(0.5);

  assert.equal(watcher.interactables.get(winch).value, 1);
  assertNear(watcher.interactables.get(winch).position, at(20, 11, -1), 0.01);
  host.bodies.remove(lift);
  assert.equal(host.interactables.get(winch), undefined);
});

testBothSides("a switch on a carried lantern goes with it", async (side) => {
  using game = await workshop(side, {});
  const { host, player, pawn } = game;
  const lantern = host.carry.spawn({ shape: box(0.2), position: at(30, 0.1, 0) });
  const button = host.interactables.spawn({ body: lantern, position: at() });
  host.carry.host.grab(pawn, lantern);
  game.run(1);

  assert.deepEqual(await outcomes(game, player.interactables.use(button)), ["accepted"]);
});

testBothSides("a speed that is not finite does not cancel, and warns once", async (side) => {
  const behaviours = { crank: { extends: "hold", speed: () => Infinity } };
  using game = await workshop(side, { behaviour: "crank", speedLimit: 1 }, { behaviours });
  await game.press();
  game.run(1.5);

  assert.deepEqual(game.read("value"), [1, 1, 1]);
  assert.equal(game.warnings.length, game.player.isHost ? 1 : 2);
  assert.match(game.warnings[0], /"crank" gave a speed that is not finite/);
});

testBothSides("a cooldown follows a completion, and its time left can be read", async (side) => {
  using game = await workshop(side, { cooldown: 2 });
  await game.press();

  assert.deepEqual(game.read("phase"), ["cooldown", "cooldown", "cooldown"]);
  for (const left of game.read("cooldownLeft")) assertNear(left, 1.8, 0.25);
  assert.equal(await game.press(), "not-usable");
  assert.equal(game.host.interactables.host.use(game.thing), "not-usable");

  game.run(2);
  assert.deepEqual(game.read("cooldownLeft"), [0, 0, 0]);
  assert.equal(await game.press(), "accepted");
});

testBothSides("a cooldown follows a cancelled hold only if the preset asks", async (side) => {
  for (const [cooldownOnCancel, phase] of [[false, "idle"], [true, "cooldown"]]) {
    using game = await workshop(side, { behaviour: "hold", cooldown: 5, cooldownOnCancel });
    await game.press();
    game.player.interactables.release();
    game.run(1);
    assert.deepEqual(game.read("phase"), [phase, phase, phase]);
  }
});

Deno.test("of two players after one winch, one holds it, and every peer agrees", async () => {
  using game = await workshop(remote, { behaviour: "hold", holdTime: 5 });
  const results = await outcomes(
    game,
    ...game.clients.map((room) => room.interactables.use(game.thing)),
  );
  game.run(1);

  assert.deepEqual(results.toSorted(), ["accepted", "not-usable"]);
  const winner = game.clients[results.indexOf("accepted")].pawns.own;
  assert.deepEqual(game.read("user"), [winner, winner, winner]);
  assert.equal(game.clients[results.indexOf("not-usable")].interactables.heldBy(), null);
});

testBothSides("a game's behaviour extends a built-in one, and leaves it as it is", async (side) => {
  const behaviours = {
    dial: { allows: ({ value }) => value < 20, complete: (_, usual) => usual + 9 },
  };
  using game = await workshop(side, { behaviour: "dial" }, { behaviours });
  const { interactables } = game.host, plain = interactables.spawn({ position: at() });

  assert.deepEqual([await game.press(), await game.press(), await game.press()], [
    "accepted",
    "accepted",
    "not-usable",
  ]);
  interactables.host.use(plain);
  assert.deepEqual([game.read("value"), interactables.get(plain).value], [[20, 20, 20], 1]);
});

testBothSides("a behaviour that throws leaves one result, and the value alone", async (side) => {
  const fail = () => assert.fail("broken");
  for (
    const [own, outcome, events] of [
      [{ complete: fail }, "denied", []],
      [{ complete: () => 0.5 }, "denied", []],
      [{ allows: fail }, "denied", []],
      [{ extends: "hold", complete: fail }, "accepted", ["hold-began", "hold-ended: completed"]],
    ]
  ) {
    using game = await workshop(side, { behaviour: "own" }, { behaviours: { own } });
    const results = record(game.player, ["requests.result"]);

    assert.equal(await game.press(), outcome);
    game.run(3);

    assert.deepEqual([results.length, game.errors.splice(0).length], [1, 1]);
    assert.deepEqual(game.heard, [events, events, events]);
    assert.deepEqual([game.read("value"), game.read("user")], [[0, 0, 0], [null, null, null]]);
  }
});

testBothSides(
  "a behaviour that re-enters, or removes its own target, is used once",
  async (side) => {
    for (const base of ["instant", "hold"]) {
      let again;
      const pickup = {
        extends: base,
        complete({ interactable }, usual) {
          again = game.host.interactables.host.use(interactable);
          game.host.interactables.remove(interactable);
          return usual;
        },
      };
      using game = await workshop(side, { behaviour: "pickup" }, { behaviours: { pickup } });

      assert.equal(await game.press(), "accepted");
      game.run(2);

      const hold = base === "hold" ? ["hold-began", "hold-ended: completed"] : [];
      for (const heard of game.heard) assert.deepEqual(heard, [...hold, "used"]);
      assert.equal(again, "not-usable");
      assert.equal(await game.press(), "invalid-target");
    }
  },
);

Deno.test("a joiner sees a hold in progress, and a new host completes it on time", async () => {
  for (const index of [0, 1]) {
    using game = await workshop((game) => game.clients[index], { behaviour: "hold", holdTime: 10 });
    const { pawn, thing } = game;
    await game.press();
    game.run(3);

    const joiner = await game.join(), heard = record(joiner, EVENTS);
    game.run(1 / 60);
    const { user, gauge } = joiner.interactables.get(thing);
    assert.equal(user, pawn);
    assertNear(gauge, game.host.interactables.get(thing).gauge, 0.03);

    game.host.close();
    game.run(10 * (1 - gauge) - 0.5);
    assert.deepEqual(heard, ["hold-began"]);
    game.run(2);
    for (const events of [heard, ...game.heard.slice(1)]) {
      assert.deepEqual(events, ["hold-began", "hold-ended: completed", "used"]);
    }
    assert.deepEqual(game.read("value").slice(1), [1, 1, 1]);
  }
});

Deno.test("bad options, ids and calls are refused by name, and change nothing", async () => {
  const wrong = (thing) => () => interactables({ presets: { thing } });
  assert.throws(wrong({ holdTime: 0.01 }), /presets\.thing\.holdTime.*0\.05 to 60 s/);
  assert.throws(wrong({ behaviour: "dial" }), /presets\.thing\.behaviour must be one of/);
  assert.throws(() => interactables({ behaviours: { hold: {} } }), /"hold" is built in/);

  using game = await workshop(remote, {});
  const { host: { interactables: hosted }, player, thing } = game;
  assert.throws(() => hosted.spawn({ position: at(NaN) }), /position\.x/);
  assert.throws(() => hosted.spawn({ position: at(), body: 999 }), { code: "stale-id" });
  assert.throws(() => hosted.setValue(thing, 2 ** 31), /setValue\(value\)/);
  assert.throws(() => hosted.remove(999), { code: "stale-id" });
  assert.throws(() => player.interactables.host.use(thing), /request interactables\.use\(\)/);

  const tickets = [999, NaN].map(player.interactables.use);
  assert.deepEqual(await outcomes(game, ...tickets), ["invalid-target", "malformed"]);
  assert.deepEqual([[...hosted.ids()], game.read("value")], [[thing], [0, 0, 0]]);
});
