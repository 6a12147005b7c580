import assert from "node:assert/strict";
import { seededRandom } from "../../../common/mod.ts";
import { defineFeature, field } from "../../../mod.ts";
import { at, FAR } from "../../scene.ts";
import { lobby, testSeeds } from "./lobby.ts";

/** Dots out to 140 m that jump about too much to predict. Returns them, and what moves them. */
function swarm({ dots, spots }, count) {
  const random = seededRandom(1), ids = Array.from({ length: count }, () => dots.add({}));
  const stir = () => ids.forEach((id, n) => spots.set(id, at(140 * n / count, random(), random())));
  return { ids, stir };
}

/** Bytes a second that the host sends while `act` runs for some seconds. */
function rateOf(game, seconds, act) {
  const { unreliable } = game.peerOf(game.host).sent, { bytes, packets } = unreliable;
  game.run(seconds, act);
  const payload = (unreliable.bytes - bytes) / seconds;
  return { payload, wire: payload + 90 * (unreliable.packets - packets) / seconds };
}

Deno.test("motion is sent within 150 m, with no flicker at the edge, and a resting value at any distance", async () => {
  using game = await lobby({ host: { migration: false } });
  const { dots, spots } = game.host.board, dot = dots.add({});
  function seenAfterMovingTo(x) {
    game.run(0.5, () => spots.set(dot, at(x)));
    return game.clients[0].board.spots.sample(dot)?.value.x;
  }

  assert.deepEqual([151, 149, 155, 170, 155, 149].map(seenAfterMovingTo), [
    undefined,
    149,
    155,
    155,
    155,
    149,
  ]);
  spots.rest(dot, at(900));
  game.run(0.5);
  assert.deepEqual(game.clients[0].board.spots.drawn(dot), at(900));
});

Deno.test("under a client's budget near things go first, and nothing starves", async () => {
  using game = await lobby({ link: FAR, host: { migration: false, clientBytesPerSecond: 4000 } });
  const { ids, stir } = swarm(game.host.board, 200), seen = ids.map(() => new Set());

  const { payload } = rateOf(game, 10, () => {
    stir();
    ids.forEach((id, n) => seen[n].add(game.clients[0].board.spots.sample(id)?.tick));
  });

  assert.ok(payload > 3600 && payload < 4100, `${payload} B/s`);
  assert.ok(seen.every((ticks) => ticks.size > 8));
  assert.ok(seen[0].size > 4 * seen[199].size);
});

Deno.test("a stream without distances that fills the budget still leaves the others a turn", async () => {
  using game = await lobby({ host: { migration: false, clientBytesPerSecond: 4000 } });
  const { ids, stir } = swarm(game.host.board, 30), random = seededRandom(2);
  game.run(20, () => {
    stir();
    for (const id of ids) game.host.board.gauges.set(id, random());
  });

  const { spots } = game.clients[0].board;
  assert.ok(ids.slice(0, 5).every((id) => game.host.tick - spots.sample(id)?.tick < 600));
  assert.ok(ids.every((id) => spots.sample(id)));
});

/** Each player has a large value for it alone, and sees many streams of small things. */
const crowd = (streamCount, stateSize) =>
  defineFeature({
    name: "crowd",
    version: 1,
    setup(net) {
      const random = seededRandom(3), seats = net.table("seats", { row: {} });
      const states = net.stream("states", {
        of: seats,
        value: field.list(field.float(), stateSize),
        audience: (seat, player) => seat === player,
      });
      const things = Array.from({ length: streamCount }, (_, n) => {
        return net.stream(`things ${n}`, { of: seats, value: field.float(), distance: () => 10 });
      });
      net.viewpoint(() => at(0));

      function stir() {
        for (const seat of seats.ids()) {
          states.set(seat, Array.from({ length: stateSize }, random));
          for (const stream of things) stream.set(seat, random());
        }
      }
      net.step("simulate", { host: stir });
      return { seats, states };
    },
  });

testSeeds("a player's own state has its turn on a thin link, standby or not", 6, async (dice) => {
  using game = await lobby({
    clients: dice.pick([4, 5, 7]),
    room: { features: [crowd(dice.pick([8, 12, 16]), dice.pick([30, 45, 60]))] },
    host: { clientBytesPerSecond: 2000 },
  });
  for (const { player } of game.rooms) game.host.crowd.seats.set(player, {});
  game.run(3);

  let stalest = 0;
  game.run(6, () => {
    for (const { crowd, player } of game.clients) {
      stalest = Math.max(stalest, game.host.tick - (crowd.states.sample(player)?.tick ?? 0));
    }
  });
  assert.ok(game.host.stats().clients.some(({ standby }) => standby));
  assert.ok(stalest < 50, `${stalest} ticks old`);
});

/** One small thing at hand, and streams of large ones far away. */
const freight = (streamCount, size) =>
  defineFeature({
    name: "freight",
    version: 1,
    setup(net) {
      const random = seededRandom(4), rows = net.table("rows", { row: {} });
      const near = net.stream("near", { of: rows, value: field.float(), distance: () => 1 });
      const far = Array.from({ length: streamCount }, (_, n) => {
        return net.stream(`far ${n}`, { of: rows, value: field.bytes(size), distance: () => 100 });
      });
      net.viewpoint(() => at(0));

      function stir() {
        for (const id of rows.ids()) {
          if (id === 0) near.set(id, random());
          const noise = () => Uint8Array.from({ length: size }, () => 256 * random());
          for (const stream of far) stream.set(id, noise());
        }
      }
      net.step("simulate", { host: stir });
      return { rows, near, far };
    },
  });

testSeeds("what is at hand waits for one sample of each far stream, at most", 8, async (dice) => {
  const budget = dice.pick([2000, 6000, 16_000]), size = dice.pick([200, 400, 900]);
  const streamCount = dice.pick([1, 4]), rowCount = 16 / streamCount;
  using game = await lobby({
    room: { features: [freight(streamCount, size)] },
    host: { clientBytesPerSecond: budget, migration: false },
  });
  for (let id = 0; id < rowCount; id++) game.host.freight.rows.set(id, {});
  game.run(3);

  const { rows, near, far } = game.clients[0].freight, began = game.host.tick;
  let stalest = 0;
  game.run(12, () => stalest = Math.max(stalest, game.host.tick - near.sample(0).tick));

  assert.ok(stalest <= 6 + 60 * streamCount * size / budget, `${stalest} ticks old`);
  assert.ok(far.every((stream) => [...rows.ids()].every((id) => stream.sample(id).tick > began)));
});

/** Things far away that have a deadline, and things at hand that would fill every packet. */
const rivals = (deadline) =>
  defineFeature({
    name: "rivals",
    version: 1,
    setup(net) {
      const random = seededRandom(5);
      const [far, near] = [[20, deadline], [1]].map(([metres, deadline]) => {
        const of = net.table(`rows at ${metres}`, { row: {} });
        const options = { of, value: field.bytes(16), distance: () => metres, deadline };
        const stream = net.stream(`things at ${metres}`, options);
        const noise = () => Uint8Array.from({ length: 16 }, () => 256 * random());
        return { of, stream, stir: () => [...of.ids()].forEach((id) => stream.set(id, noise())) };
      });
      net.viewpoint(() => at(0));
      net.step("simulate", { host: () => [far, near].forEach(({ stir }) => stir()) });
      return { far, near };
    },
  });

/** The most ticks by which a client's sample of any row was behind, for each of the two streams. */
async function stalestOfRivals(deadline, farCount, nearCount) {
  using game = await lobby({
    room: { features: [rivals(deadline)] },
    host: { clientBytesPerSecond: 4000, migration: false },
  });
  for (let n = 0; n < farCount; n++) game.host.rivals.far.of.add({});
  for (let n = 0; n < nearCount; n++) game.host.rivals.near.of.add({});
  game.run(4);

  const { far, near } = game.clients[0].rivals, stalest = [0, 0];
  game.run(5, () => {
    [far, near].forEach(({ of, stream }, n) => {
      const ages = [...of.ids()].map((id) => game.host.tick - (stream.sample(id)?.tick ?? 0));
      stalest[n] = Math.max(stalest[n], ...ages);
    });
  });
  return stalest;
}

testSeeds("a few rows keep their deadline in full packets", 6, async (dice, seed) => {
  const deadline = dice.pick([0.1, 0.15, 0.25]);
  const [stalest] = await stalestOfRivals(deadline, seed + 2, dice.pick([20, 40]));
  assert.ok(stalest <= 60 * deadline + 6, `${stalest} ticks old, with ${deadline} s allowed`);
});

Deno.test("many rows that are past their deadline leave the other streams a turn", async () => {
  const [, stalest] = await stalestOfRivals(0.05, 200, 4);
  assert.ok(stalest < 60, `${stalest} ticks old`);
});

Deno.test("a deadline that is out of range is refused by name", async () => {
  for (const deadline of [0, 11, NaN, "2", () => 2]) {
    await assert.rejects(lobby({ room: { features: [rivals(deadline)] } }), {
      code: "invalid-value",
      message: /stream\("things at 20"\)\.deadline/,
    });
  }
});

Deno.test("the host keeps to its total budget", async () => {
  using game = await lobby({ clients: 6, link: FAR, host: { hostBytesPerSecond: 40_000 } });
  const { wire } = rateOf(game, 5, swarm(game.host.board, 150).stir);
  assert.ok(wire > 36_000 && wire < 41_000, `${wire} B/s`);
});

Deno.test("a host on a thin uplink skips motion and backs off, so requests stay prompt", async () => {
  using game = await lobby({ clients: 6, link: { roundTrip: 0.1 }, hostPeer: { uplink: 30_000 } });
  const { stir } = swarm(game.host.board, 150);
  game.run(10, stir);

  let slowest = 0;
  game.run(10, () => {
    stir();
    slowest = Math.max(slowest, game.clients[5].stats().link.roundTrip);
  });
  assert.ok(slowest < 0.35, `a round trip of ${slowest} s`);
  assert.ok(game.clients.every(({ status }) => status === "playing"));
});

Deno.test("a burst that fills the uplink for a second slows motion for only a few more", async () => {
  using game = await lobby({ clients: 6, link: { roundTrip: 0.1 }, hostPeer: { uplink: 130_000 } });
  const { stir } = swarm(game.host.board, 150);
  game.run(5, stir);
  const before = rateOf(game, 1, stir).payload;

  for (let n = 0; n < 20; n++) game.host.board.scores.add({ name: "x".repeat(1000), points: n });
  game.run(4, stir);

  const after = rateOf(game, 1, stir).payload;
  assert.ok(after > 0.95 * before, `${after} B/s, from ${before}`);
});
