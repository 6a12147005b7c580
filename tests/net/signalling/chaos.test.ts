import assert from "node:assert/strict";
import { seededRandom } from "../../../common/mod.ts";
import { party } from "./party.ts";

Deno.test("after any run of stalls, outages, restarts and handovers, all agree on one host", () => {
  for (let seed = 1; seed <= 60; seed++) {
    const random = seededRandom(seed);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const link = { roundTrip: 0.15, jitter: 0.03, loss: 0.05, burst: 2 };
    const { network, host, members } = party(4, { link, seed });
    const players = [host, ...members];

    // As a room does, each new host names everybody else.
    const name = () => {
      for (const player of players) player.session.setMembers(players.map(({ self }) => self));
    };
    const faults = [
      () => pick(players).peer.stall(8 * random()),
      () => pick(players).peer.disconnect(),
      () => pick(players).peer.reconnect(),
      () => pick(players).session.reportHost(random() < 0.8),
      () => players.forEach((player) => player.session.resign()),
      () => network.server.stop(),
      () => network.server.start(),
      () => network.server.start(),
    ];
    for (let turn = 0; turn < 20; turn++) {
      pick(faults)();
      network.run(2 * random(), name);
    }

    network.server.start();
    for (const player of players) player.peer.reconnect();
    network.run(25, name);

    const views = new Set(players.map((player) => `${player.epoch} ${player.host}`));
    assert.deepEqual(players.flatMap((player) => player.failure || []), [], `seed ${seed}`);
    assert.equal(views.size, 1, `seed ${seed}`);
  }
});
