import assert from "node:assert/strict";
import { seededRandom } from "../../../common/mod.ts";
import { at, FAR } from "../../scene.ts";
import { collect, lobby, until } from "./lobby.ts";

const routeOf = (room) => room.stats().link?.route;

/** Over this link a direct attempt takes longer than a dial waits, or than one in the background. */
const TOO_SLOW = { roundTrip: 1.2 };

Deno.test("after an outage of any length a player is back on a direct link, never on the relay", async () => {
  for (let seconds = 1; seconds <= 23; seconds++) {
    const random = seededRandom(seconds);
    const link = { roundTrip: 0.02 + 0.15 * random(), loss: 0.03 * random() };
    using game = await lobby({ clients: 2, link, seed: seconds });
    const client = game.clients[seconds % 2], routes = new Set();
    game.run(1 + random());

    game.peerOf(client).disconnect();
    game.run(seconds + random());
    game.peerOf(client).reconnect();
    game.run(10, () => routes.add(routeOf(client) ?? "direct"));

    const outcome = [client.status, [...routes], game.warnings];
    assert.deepEqual(outcome, ["playing", ["direct"], []], `after ${seconds} s`);
  }
});

Deno.test("a player on the relay moves to a direct link, and misses nothing", async () => {
  for (let seed = 1; seed <= 8; seed++) {
    const random = seededRandom(seed);
    using game = await lobby({ clients: 0, link: { jitter: 0.01 }, seed });
    const peer = game.network.peer({ link: { roundTrip: 0.75 } });
    const client = await game.join(peer), { said, dots, spots } = game.host.board;
    assert.equal(routeOf(client), "relay");
    peer.setLink({ roundTrip: 0.03 + 0.15 * random() });
    game.run(2);

    const dot = dots.add({}), heard = [], statuses = collect(client, "status");
    client.board.said.on(({ text }) => heard.push(parseInt(text)));
    let frames = 0, still = 0, longestStill = 0, shown = client.tick;
    const play = () => {
      // Every tenth is too long for a packet, so that both channels are busy.
      said.emit({ text: `${frames}`.padEnd(frames % 10 === 0 ? 1200 : 0) });
      spots.set(dot, at(++frames / 60));
      still = client.tick === shown ? still + 1 : 0;
      longestStill = Math.max(longestStill, still);
      shown = client.tick;
    };
    assert.equal(routeOf(client), "relay");
    game.run(8, play);
    game.run(2);

    assert.deepEqual([routeOf(client), game.host.stats().clients[0].route], ["direct", "direct"]);
    assert.deepEqual(heard, Array.from({ length: frames }, (_, n) => n));
    assert.deepEqual([statuses, client.stats().link.malformed], [[], 0]);
    assert.ok(longestStill <= 2, `seed ${seed} stood still for ${longestStill} frames`);

    game.network.server.stop();
    game.run(8);
    assert.deepEqual(statuses, []);
  }
});

Deno.test("a player on the relay keeps trying, and the reason is logged once", async () => {
  using game = await lobby({ clients: 0 });
  const peer = game.network.peer({ link: TOO_SLOW });
  const client = await game.join(peer), statuses = collect(client, "status");

  game.run(200);
  assert.equal(routeOf(client), "relay");
  assert.equal(game.warnings.length, 1);
  assert.match(game.warnings[0], /direct link failed: no path .* STUN or TURN/);

  peer.setLink({ roundTrip: 0.6 });
  until(game, () => routeOf(client) === "direct", 80);
  assert.deepEqual(statuses, []);
});

Deno.test("a refusal is logged as one, and a player that chose the relay logs nothing", async () => {
  using refused = await lobby({ link: FAR, hostPeer: { relay: "always" } });
  using chosen = await lobby({ clients: 0, link: FAR });
  await chosen.join(chosen.network.peer({ relay: "always" }));
  for (const game of [refused, chosen]) game.run(30);

  assert.deepEqual([refused.warnings, chosen.warnings], [[
    "ropekit: A direct link failed: the other side refused it, or could not make it.",
  ], []]);
});

Deno.test("a player that had a change of host by the relay moves to a direct link", async () => {
  using game = await lobby({ clients: 3, link: { roundTrip: 0.1 }, hostPeer: { direct: false } });
  game.host.close();

  until(game, () => game.clients.some((room) => room.isHost), 1);
  const followers = game.clients.filter((room) => !room.isHost);
  until(game, () => followers.every((room) => routeOf(room) === "direct"), 3);
});
