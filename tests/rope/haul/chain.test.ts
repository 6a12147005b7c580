import assert from "node:assert/strict";
import { bodies, defineFeature, field, swings, ziplines } from "../../../mod.ts";
import { seededRandom } from "../../../common/mod.ts";
import {
  chainScene,
  drawnStretchOn,
  measureChain,
  stretchOn,
  turnAtRandom,
} from "../../bench/feel/chain.ts";
import { assertNear, at, box, distance } from "../../scene.ts";
import { EAST, feetOf, migrate, walk } from "./scene.ts";

const LENGTHS = [1, 2, 3.5, 10, 1.5, 6];

/** Two to four players on 1 to 10 m ropes, at 50 to 300 ms. On odd seeds one is the host's. */
async function anyChain(seed, more) {
  const random = seededRandom(seed), count = 2 + seed % 3;
  const players = Array.from({ length: count }, () => 0.05 + 0.25 * random());
  if (seed % 2) players[Math.floor(count * random())] = "host";
  const game = await chainScene({
    seed,
    players,
    length: LENGTHS[(seed + (seed >> 1)) % 6],
    ...more,
  });
  return Object.assign(game, { random });
}

/** Runs the game, and returns the worst stretch on `host` and on any screen. */
function watchStretch(game, host, seconds, each = () => {}) {
  const worst = { real: 0, drawn: 0 };
  game.run(seconds, () => {
    each();
    worst.real = Math.max(worst.real, stretchOn(host, game));
    for (const room of game.players) {
      worst.drawn = Math.max(worst.drawn, drawnStretchOn(room, game));
    }
  });
  return worst;
}

Deno.test("two clients on 2 m of rope sprint at full speed, with little stretch or correction", async () => {
  const figures = await measureChain([1]), said = JSON.stringify(figures);
  assert.ok(figures.chainSpeedPercent >= 95 && figures.chainCorrectionCm <= 50, said);
  assert.ok(figures.chainStretchPercent <= 10 && figures.chainDrawnStretchPercent <= 10, said);
});

Deno.test("a slack chain runs and jumps at full speed, before and after a change of host", async () => {
  for (const seed of [0, 2, 4]) {
    using game = await anyChain(seed, { length: [4, 6, 10][seed / 2] });
    const { players, pawns, random } = game;

    const sprint = (host) => {
      const starts = pawns.map((pawn) => feetOf(host, pawn)), tops = pawns.map(() => 0);
      const phases = players.map(() => Math.floor(50 * random()));
      let frame = 0;
      game.run(2, () => {
        frame++;
        players.forEach((room, i) => room.pawns.input({ jump: frame % 50 === phases[i] }));
        pawns.forEach((pawn, i) => tops[i] = Math.max(tops[i], feetOf(host, pawn).y));
      });
      pawns.forEach((pawn, i) => {
        const speed = (starts[i].z - feetOf(host, pawn).z) / 2;
        assert.ok(speed > 6.65 && tops[i] > 1.05, `seed ${seed}: ${speed} m/s, ${tops[i]} m high`);
      });
    };

    for (const room of players) walk(room, 0, { sprint: true });
    game.run(0.8);
    sprint(game.host);
    const heir = migrate(game);
    game.run(2);
    sprint(heir);
  }
});

Deno.test("a chain that runs and jumps at random keeps its length, on the host and on each screen", async () => {
  for (let seed = 0; seed < 6; seed++) {
    using game = await anyChain(seed, { options: { drawAhead: seed % 3 === 1 } });
    const { players, random, length } = game;
    const hop = () => players.forEach((room) => room.pawns.input({ jump: random() < 0.01 }));
    let { host } = game;

    for (let turn = 0; turn < 4; turn++) {
      turnAtRandom(game, random);
      if (turn === 2 && !players.includes(host)) {
        host = migrate(game);
        game.run(1.5);
      }
      const { real, drawn } = watchStretch(game, host, 1.2, hop);
      assert.ok(real < 0.1, `seed ${seed}: ${length} m stretched by ${real}`);
      assert.ok(drawn < 0.12, `seed ${seed}: ${length} m drawn stretched by ${drawn}`);
    }
  }
});

Deno.test("a sprinter's partner trails by no more than the rope, and eases back when that is gone", async () => {
  for (const length of [1.5, 10]) {
    using game = await chainScene({ seed: 1, players: [0.15, 0.15], length });
    const { host, players: [room], pawns: [own, partner] } = game;
    const lead = () => room.pawns.seam.positionAt(partner, room.tick).z - feetOf(room, partner).z;
    for (const room of game.players) walk(room, 0, { sprint: true });
    game.run(1.5);

    if (length === 10) assertNear(lead(), 0, 0.15);
    else assertNear(distance(feetOf(room, own), feetOf(room, partner)), length, 0.1);

    host.ropes.remove(game.ropes[0]);
    let before = lead();
    game.run(1, () => {
      assertNear(lead(), before, 0.3);
      before = lead();
    });
    assertNear(lead(), 0, 0.15);
  }
});

Deno.test("a partner that was out of sight is drawn in its place when the rope goes", async () => {
  using game = await chainScene({ seed: 1, players: [0.3, 0.3], length: 10 });
  const { host, players: [room], pawns: [, partner] } = game;
  for (const room of game.players) walk(room, 0, { sprint: true });
  game.run(1.5);

  host.ropes.remove(game.ropes[0]);
  while (room.ropes.get(game.ropes[0])) game.run(1 / 60);
  assertNear(feetOf(room, partner).z, room.pawns.seam.positionAt(partner, room.tick).z, 0.15);
});

/** Streams that fill a thin link, so that a pawn's report and its partner's pose seldom share a packet. */
const chatter = defineFeature({
  name: "chatter",
  version: 1,
  setup(net) {
    const random = seededRandom(1), rows = net.table("rows", { row: {} });
    const value = field.list(field.float(), 2);
    const streams = Array.from({ length: 8 }, (_, n) => net.stream(`${n}`, { of: rows, value }));
    net.step("simulate", {
      host() {
        const [row = rows.add({})] = rows.ids();
        for (const stream of streams) stream.set(row, [random(), random()]);
      },
    });
  },
});

Deno.test("on a thin, lossy link a partner who rides off is moved no more than this pawn is ahead", async () => {
  for (let seed = 1; seed <= 8; seed++) {
    const random = seededRandom(seed);
    using game = await chainScene({
      seed,
      players: [0.15, "host"],
      length: 2 + 4 * random(),
      features: [ziplines(), chatter],
      room: { clientBytesPerSecond: 2000 },
    });
    const { host, players: [room], pawns: [own, partner] } = game, { seam } = room.pawns;
    const line = host.ropes.spawn({ preset: "zipline", from: at(1, 2.6, 1), to: at(1, 2.6, -60) });
    game.peerOf(room).setLink({ roundTrip: 0.3 + 0.3 * random(), loss: 0.2 });
    room.hauling.input({ pull: -1 });
    game.run(2);

    assert.equal(host.ziplines.host.mount(partner, line), undefined);
    game.run(2, () => {
      const lead = distance(feetOf(room, own), seam.positionAt(own, room.tick));
      const shift = distance(seam.shiftOf(partner), at(0));
      assert.ok(shift < lead + 0.2, `seed ${seed}: moved ${shift} m, for a lead of ${lead}`);
    });
  }
});

Deno.test("a partner who runs round this pawn on a taut rope is not drawn ahead along the circle", async () => {
  for (let seed = 1; seed <= 6; seed++) {
    const random = seededRandom(seed);
    using game = await chainScene({
      seed,
      players: [0.1 + 0.25 * random(), "host"],
      length: 3 + 5 * random(),
    });
    const { host, players: [room], pawns: [own, partner] } = game, { seam } = room.pawns;

    let aside = 1, worst = 0;
    game.run(8, () => {
      if (random() < 1 / 30) aside = 4 * random() - 2;
      const from = feetOf(host, own), to = feetOf(host, partner);
      const yaw = Math.atan2(from.x - to.x, from.z - to.z) + aside;
      host.pawns.input({ move: { forward: 1 }, look: { yaw }, sprint: true });

      const lead = distance(feetOf(room, own), seam.positionAt(own, room.tick));
      worst = Math.max(worst, distance(seam.shiftOf(partner), at(0)) - lead);
    });
    assert.ok(worst < 0.02, `seed ${seed}: moved ${worst} m further than this pawn is ahead`);
  }
});

Deno.test("with drawAhead, a sprinter's partner is drawn beside it", async () => {
  const options = { drawAhead: true };
  using game = await chainScene({ seed: 1, players: [0.15, 0.15], length: 5, options });
  for (const room of game.players) walk(room, 0, { sprint: true });
  game.run(1.5);
  for (const room of game.players) {
    const [first, second] = game.pawns.map((pawn) => feetOf(room, pawn));
    assertNear(first.z, second.z, 0.5);
  }
});

Deno.test("a chain runs round a corner in single file without being held up", async () => {
  for (const [seed, length] of [[1, 4.2], [2, 5]]) {
    const level = (physics) => physics.addStatic({ shape: box(20, 4, 20), position: at(10.6, 2) });
    const pawn = (index) => ({ position: at(0.2, 0, 4 * index) });
    using game = await chainScene({ seed, players: [0.15, 0.15], length, level, pawn });
    let wasBent = false;

    game.run(3.5, () => {
      for (const room of game.players) {
        walk(room, feetOf(room, room.pawns.own).z < -9.9 ? EAST : 0, { sprint: true });
      }
      wasBent ||= game.host.ropes.seam.tautPath(game.ropes[0]).vias !== null;
    });
    assert.ok(wasBent);
    assert.ok(feetOf(game.host, game.pawns[0]).x > 11.5, `seed ${seed}`);
  }
});

Deno.test("on a train, a slack chain leaves hops alone and a taut one holds", async () => {
  let deck = null, start;
  const train = defineFeature({
    name: "train",
    version: 1,
    needs: [bodies()],
    setup(net, { bodies }) {
      net.step("prepare", {
        host() {
          if (!deck) return;
          const time = Math.max(0, (net.tick - (start ??= net.tick)) / 60 - 1);
          bodies.move(deck, { position: at(time < 2 ? 2.5 * time * time : 10 * time - 10, 1) });
        },
      });
    },
  });
  using game = await chainScene({
    seed: 1,
    players: [0.15, 0.25],
    length: 2,
    features: [train],
  });
  const { host, players: [runner], pawns } = game;
  deck = host.bodies.spawn({ shape: box(20, 0.5, 20), kinematic: true, position: at(0, 1) });
  pawns.forEach((pawn, index) => host.pawns.teleport(pawn, at(index, 1.3)));
  game.run(4);

  const along = (pawn) => feetOf(host, pawn).x - host.bodies.pose(deck).position.x;
  runner.pawns.input({ jump: true });
  game.run(1.5);
  pawns.forEach((pawn, index) => assertNear(along(pawn), index, 0.3));

  walk(runner, EAST, { sprint: true });
  const { real, drawn } = watchStretch(game, host, 1.5);
  assert.ok(real < 0.1 && drawn < 0.1, `${real}, ${drawn}`);
  assertNear(distance(...pawns.map((pawn) => feetOf(host, pawn))), 2, 0.2);
});

Deno.test("a swinger and a runner on a slack chain go as they would without it", async () => {
  async function play(isChained) {
    const level = (physics) => physics.addStatic({ shape: box(40, 1, 80), position: at(0, 16) });
    const setup = { seed: 1, players: [0.15, 0.2], length: 5, features: [swings()], level };
    using game = await chainScene(setup);
    const { host, players: [swinger, runner], pawns } = game;
    if (!isChained) host.ropes.remove(game.ropes[0]);

    for (const room of game.players) walk(room, 0, { sprint: true });
    game.run(0.5);
    swinger.pawns.input({ look: { yaw: 0, pitch: 1.3 }, jump: true });
    game.run(0.2);
    swinger.swings.grapple();
    game.run(1.4);
    assert.equal(host.pawns.view(pawns[0]).mode, "grapple");
    assert.equal(runner.pawns.stats().corrections, 0);
    return pawns.map((pawn) => feetOf(host, pawn));
  }

  const free = await play(false), chained = await play(true);
  free.forEach((place, index) => assertNear(chained[index], place, 0.3));
});
