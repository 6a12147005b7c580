import assert from "node:assert/strict";
import { bodies, defineFeature, hostRoom, pawns } from "../../../mod.ts";
import { assertNear, at, box, distance, FAR, scene } from "../../scene.ts";
import { board, lobby } from "./lobby.ts";

/** Moves every body along at 3 m/s. */
const winch = defineFeature({
  name: "winch",
  version: 1,
  needs: [bodies()],
  setup: (net, { bodies }) =>
    net.step("prepare", {
      host() {
        for (const lift of bodies.ids()) bodies.move(lift, { position: at(net.tick / 20, 5) });
      },
    }),
});

for (const rate of [30, 60, 144]) {
  Deno.test(`at ${rate} frames a second the room ticks at 60 Hz and a lift is drawn smoothly`, async () => {
    using game = await scene({ features: [winch], link: FAR });
    const { host } = game,
      lift = host.bodies.spawn({ shape: box(1), position: at(0, 5), kinematic: true });
    const drawn = game.rooms.map(() => []), start = game.network.now, firstTick = host.tick;

    for (let frame = 1; frame <= 6 * rate; frame++) {
      const now = start + frame * 1000 / rate;
      while (game.network.now < now - 1e-6) game.network.run(1 / 60);

      game.rooms.forEach((room, index) => {
        room.update(now);
        if (frame > rate) drawn[index].push(room.bodies.pose(lift).position.x);
      });
    }

    assert.equal(host.tick - firstTick, 360);
    for (const places of drawn) {
      for (let n = 1; n < places.length; n++) {
        assertNear((places[n] - places[n - 1]) * rate, 3, 0.6);
      }
    }
  });
}

Deno.test("after a long pause a solo game runs 15 ticks, and drops the rest", async () => {
  const room = await hostRoom({ game: "solo@1", features: [board()] });
  room.update(0);
  room.update(60_000);
  assert.deepEqual([room.code, room.isHost, room.tick], [null, true, 15]);

  room.update(60_050);
  assert.equal(room.tick, 18);
  assert.throws(() => room.update(NaN), { code: "invalid-value" });
  room.close();
});

Deno.test("a client whose clock runs three times as fast gets no further", async () => {
  using game = await scene({ features: [pawns()], clients: 2, link: FAR });
  const [honest, hasty] = game.clients, start = game.network.now;
  const place = (room) => game.host.pawns.view(room.pawns.own).position;

  game.hide(hasty);
  const run = (seconds) => game.run(seconds, (now) => hasty.update(start + 3 * (now - start)));
  for (const room of game.clients) room.pawns.input({ move: { forward: 1 } });
  run(2);
  const from = game.clients.map(place);
  run(10);

  const [walked, hurried] = [honest, hasty].map((room, index) =>
    distance(place(room), from[index])
  );
  assert.ok(walked > 30);
  assertNear(hurried / walked, 1, 0.01);
});

Deno.test("the same seed gives the same run", async () => {
  async function run(seed) {
    using game = await lobby({ clients: 2, link: { ...FAR, loss: 0.2 }, seed });
    game.run(3, () => game.host.board.rang.emit({ times: 1 }));
    return game.clients.map((room) => [room.tick, room.stats()]);
  }
  assert.deepEqual(await run(5), await run(5));
  assert.notDeepEqual(await run(5), await run(6));
});
