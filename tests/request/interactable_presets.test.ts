import assert from "node:assert/strict";
import { quat, seededRandom, vec } from "../../common/mod.ts";
import { interactables } from "../../mod.ts";
import { assertNear, at, box, FAR, record, scene, testBothSides } from "../scene.ts";
import { outcomes } from "./bells.ts";

const NEAR = at(0, 1, -1);

async function hall(settings, options) {
  const features = [interactables(settings)];
  const game = await scene({ features, clients: 2, link: FAR, spawn: () => at(), ...options });
  return Object.assign(game, {
    read: (id, key, rooms = game.rooms) => rooms.map((room) => room.interactables.get(id)[key]),
    spawn(options) {
      const id = game.host.interactables.spawn({ position: NEAR, ...options });
      game.run(0.5);
      return id;
    },
    leaf: (options) =>
      game.host.bodies.spawn({
        shape: box(1.2, 2, 0.1),
        position: at(0, 1.05, -1.5),
        kinematic: true,
        ...options,
      }),
    async press(room, id) {
      const [outcome] = await outcomes(game, room.interactables.use(id));
      game.run(0.3);
      return outcome;
    },
  });
}

testBothSides("a door bars the way until it is opened, and a lock keeps it shut", async (side) => {
  for (const mount of [{ hinge: { point: at(-0.6, 0, -1.5) } }, { slider: { travel: at(1.3) } }]) {
    using game = await hall();
    const player = side(game),
      heard = game.rooms.map((room) => record(room, ["interactables.lock-changed"]));
    const door = game.spawn({
      preset: "door",
      body: game.leaf(),
      position: at(),
      locked: true,
      ...mount,
    });
    const walk = () => {
      player.pawns.input({ move: { forward: 1 } });
      game.run(0.8);
      player.pawns.input({ move: {} });
      return player.pawns.view(player.pawns.own).position.z;
    };

    assert.equal(await game.press(player, door), "not-usable");
    assert.ok(walk() > -1.5);
    game.host.interactables.setLocked(door, false);
    game.run(0.5);
    assert.equal(await game.press(player, door), "accepted");
    game.host.interactables.setLocked(door, true);
    game.run(1.2);
    assert.deepEqual(game.read(door, "openness"), [1, 1, 1]);

    assert.equal(await game.press(player, door), "accepted");
    assert.equal(await game.press(player, door), "not-usable");
    game.host.interactables.setValue(door, 1);
    game.run(1.5);
    assert.ok(walk() < -2.5);
    for (const events of heard) assert.equal(events.length, 2);
  }
});

Deno.test("any door follows its arc or its line, turns back, and ends open under a new host", async () => {
  using game = await hall({ presets: { gate: { behaviour: "door", openTime: 2 } } });
  const random = seededRandom(5), any = () => at(random() - 0.5, random() - 0.5, random() - 0.5);
  const doors = Array.from({ length: 8 }, (_, index) => {
    const position = vec.add(at(0, 6, -8), any()), rotation = quat.normalize({ ...any(), w: 0.3 });
    const hinge = { point: vec.add(position, any()), axis: any(), angle: 6 * random() - 3 };
    const slider = { travel: vec.scale(any(), 4) }, body = game.leaf({ position, rotation });
    const mount = index % 2 ? { hinge } : { slider };
    const id = game.host.interactables.spawn({ preset: "gate", body, position: at(1), ...mount });

    // Rodrigues' formula, for the handle.
    const handle = vec.add(position, quat.rotate(rotation, at(1)));
    const arm = vec.subtract(handle, hinge.point), axis = vec.normalize(hinge.axis);
    function placeAt(share) {
      if (mount.slider) return vec.addScaled(handle, slider.travel, share);
      const cos = Math.cos(hinge.angle * share), sin = Math.sin(hinge.angle * share);
      return [[arm, cos], [vec.cross(axis, arm), sin], [axis, vec.dot(axis, arm) * (1 - cos)]]
        .reduce((sum, [term, factor]) => vec.addScaled(sum, term, factor), hinge.point);
    }
    return { id, body, placeAt };
  });
  const aim = (value) => doors.forEach(({ id }) => game.host.interactables.setValue(id, value));
  function assertPlaced(rooms, tolerance) {
    for (const room of rooms) {
      for (const { id, placeAt } of doors) {
        const { position, openness } = room.interactables.get(id);
        assertNear(position, placeAt(openness), tolerance);
      }
    }
  }
  game.run(0.5);

  aim(1);
  game.run(1.5);
  assertNear(game.read(doors[0].id, "openness")[0], 0.75, 0.02);
  assertPlaced(game.rooms, 0.02);
  aim(0);
  game.run(1);
  assertNear(game.read(doors[0].id, "openness")[0], 0.25, 0.02);
  assertPlaced(game.rooms, 0.02);

  aim(1);
  game.run(0.5);
  game.crash(game.host);
  game.run(10);
  await game.join();
  game.run(0.5);
  assert.deepEqual(game.read(doors[0].id, "openness", game.clients), [1, 1, 1]);
  assertPlaced(game.clients, 0.01);
  assert.ok(game.clients.every((room) => doors.every(({ body }) => room.bodies.isResting(body))));
});

Deno.test("a door that starts on starts open, and goes with its body", async () => {
  using game = await hall({ presets: { hatch: { behaviour: "door", startsOn: true } } });
  const body = game.leaf(), slider = { travel: at(0, 3, 0) };
  game.spawn({ preset: "hatch", body, slider });
  for (const room of game.rooms) assertNear(room.bodies.pose(body).position.y, 4.05, 0.002);

  game.host.bodies.remove(body);
  game.run(0.5);
  assert.deepEqual(game.rooms.flatMap((room) => [...room.interactables.ids()]), []);
});

testBothSides("a lever goes through its positions, and round", async (side) => {
  using game = await hall({ presets: { dial: { behaviour: "lever", positions: 4 } } });
  for (const [preset, expected] of [["lever", [1, 2, 0, 1]], ["dial", [1, 2, 3, 0]]]) {
    const lever = game.spawn({ preset }), values = [];
    const stop = game.clients[1].interactables.on(
      "value-changed",
      ({ value }) => values.push(value),
    );
    for (const _ of expected) await game.press(side(game), lever);
    stop();
    assert.deepEqual(values, expected);
    assert.throws(() => game.host.interactables.setValue(lever, 4), /setValue\(value\)/);
  }
});

Deno.test("of all who ask for a pickup on one tick, one gets it", async () => {
  using game = await hall({}, { link: {}, clients: 3 });
  const coin = game.spawn({ preset: "pickup" }), ticks = [], takers = [];
  game.host.interactables.on("used", ({ pawn }) => takers.push(pawn));

  const tickets = game.clients.flatMap(({ interactables }) =>
    [1, 2].map(() => interactables.use(coin))
  );
  for (const room of game.clients) room.requests.on("ended", ({ why }) => ticks.push(why));
  const results = await outcomes(game, ...tickets);
  game.run(5);

  assert.deepEqual(ticks, Array(6).fill("host-resolved"));
  assert.deepEqual(results.toSorted(), ["accepted", ...Array(5).fill("not-usable")]);
  assert.deepEqual(takers, [game.clients[results.indexOf("accepted") >> 1].pawns.own]);
  assert.deepEqual(new Set(game.read(coin, "phase")), new Set(["disabled"]));

  game.host.interactables.setValue(coin, 0);
  const { use } = game.host.interactables.host;
  assert.deepEqual([use(coin), use(coin)], [undefined, "not-usable"]);
});

testBothSides("a pickup returns on time, through a change of host", async (side) => {
  using game = await hall({ presets: { coin: { behaviour: "pickup", returnTime: 6 } } });
  const coin = game.spawn({ preset: "coin" }), [heir] = game.clients;
  const ticks = [];
  heir.interactables.on("value-changed", () => ticks.push(heir.tick));

  await game.press(side(game), coin);
  assert.deepEqual(game.read(coin, "phase"), ["cooldown", "cooldown", "cooldown"]);
  assertNear(game.read(coin, "cooldownLeft")[0], 5.6, 0.3);
  game.host.close();
  game.run(9);

  assertNear(ticks[1] - ticks[0], 360, 1);
  assert.equal(await game.press(game.clients[1], coin), "accepted");
});

Deno.test("a game's own door, lever or pickup, as a preset or a behaviour, is the game's", async () => {
  using game = await hall({
    presets: {
      door: {},
      lever: { behaviour: "toggle" },
      pickup: { reach: 3 },
      own: { behaviour: "pickup" },
    },
    behaviours: { pickup: { complete: ({ value }) => value + 10 } },
  });
  const { interactables: hosted } = game.host;
  const values = ["door", "lever", "pickup", "own"].map((preset) => {
    const id = hosted.spawn({ preset, position: NEAR });
    for (let uses = 0; uses < 5; uses++) hosted.host.use(id);
    return hosted.get(id).value;
  });
  assert.deepEqual(values, [5, 1, 5, 50]);
});

Deno.test("a door that cannot work is refused by name, and nothing is spawned", async () => {
  using game = await hall({}, { clients: 0 });
  const { interactables: hosted } = game.host, body = game.leaf();
  const hinge = { point: at() }, slider = { travel: at(1) };
  const door = (options) => () => hosted.spawn({ preset: "door", position: at(), ...options });

  assert.throws(door({ hinge }), /body must be a kinematic body/);
  assert.throws(door({ hinge, body: game.leaf({ kinematic: false }) }), /a kinematic body/);
  assert.throws(door({ body, hinge, slider }), /slider must be left out/);
  assert.throws(door({ body, hinge: { ...hinge, axis: at() } }), /hinge\.axis/);
  assert.throws(door({ body, hinge, preset: "toggle" }), /preset must be a door's/);
  assert.deepEqual([...hosted.ids()], []);

  door({ body, hinge })();
  assert.throws(door({ body, slider }), /no other door moves/);
  assert.throws(() => hosted.setLocked(hosted.spawn({ position: at() }), true), /must be a door/);
});

Deno.test("a save keeps a door on its way, its lock, and a pickup's wait", async () => {
  const presets = {
    gate: { behaviour: "door", openTime: 4 },
    coin: { behaviour: "pickup", returnTime: 4 },
  };
  using before = await hall({ presets }, { clients: 0 });
  const body = before.leaf(), slider = { travel: at(4) };
  const ids = [before.spawn({ preset: "gate", body, slider }), before.spawn({ preset: "coin" })];
  for (const id of ids) before.host.interactables.host.use(id);
  before.host.interactables.setLocked(ids[0], true);
  before.run(1);

  const room = { restore: before.host.save(), reclaim: (_, waiting) => waiting[0] };
  using game = await hall({ presets }, { clients: 0, room });
  assertNear(game.host.bodies.pose(body).position.x, 2, 0.1);
  assertNear(game.read(ids[1], "cooldownLeft")[0], 2, 0.1);
  game.run(2.2);
  assertNear(game.host.bodies.pose(body).position.x, 4, 0.002);
  assert.deepEqual([game.read(ids[0], "locked"), game.read(ids[1], "value")], [[true], [0]]);
});
