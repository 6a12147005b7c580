import assert from "node:assert/strict";
import { hostRoom, joinRoom } from "../../../mod.ts";
import { FAR } from "../../scene.ts";
import { board, lobby } from "./lobby.ts";

const hostOn = (game, transport, name = "lobby@1") =>
  game.settle(hostRoom({ game: name, features: [board()], transport }));

const WAYS_BACK = {
  "joins its own code": (game, peer) => game.joinWith({}, peer),
  "hosts again": hostOn,
};

/** What happens while the page is gone. */
const MEANWHILE = {
  "at once": () => {},
  "after the server has forgotten the room": (game) => game.run(90),
  "after the server has restarted": ({ network }) => {
    network.server.stop();
    network.run(2);
    network.server.start();
  },
};

for (const [way, comeBack] of Object.entries(WAYS_BACK)) {
  for (const [when, wait] of Object.entries(MEANWHILE)) {
    Deno.test(`a lone host that reloads and ${way} ${when} keeps the code`, async () => {
      using game = await lobby({ clients: 0, link: FAR });
      let peer = game.peerOf(game.host), again;
      game.hide(game.host);

      for (let reloads = 0; reloads < 2; reloads++) {
        peer = peer.reload();
        wait(game);
        again = await comeBack(game, peer);
        assert.deepEqual([again.code, again.isHost], [game.host.code, true]);
      }

      const guest = await game.join();
      assert.deepEqual(guest.players.list().map(({ isHost }) => isHost), [true, false]);
      again.close();
      game.run(2);
      assert.equal(guest.isHost, true);
    });
  }
}

Deno.test("a guest on its way in when a lone host reloads gets in", async () => {
  for (let frames = 0; frames < 80; frames += 8) {
    using game = await lobby({ clients: 0, link: { roundTrip: 0.15 }, seed: frames });
    let isSeated = false;
    const guest = joinRoom({
      game: "lobby@1",
      features: [board()],
      transport: game.network.peer(),
      code: game.host.code,
      onStage: (stage) => isSeated ||= stage === "link",
    });
    while (!isSeated) game.run(1 / 60);
    game.run(frames / 60);

    const again = await game.reload(game.host);
    const { player } = await game.settle(guest);
    assert.equal(again.players.get(player).status, "connected");
  }
});

Deno.test("a host whose players have all left is alone again", async () => {
  using game = await lobby({ clients: 2, link: FAR });
  const [heir, other] = game.clients;
  game.run(1);
  game.host.close();
  game.run(2);
  other.close();
  game.run(1);

  const again = await game.reload(heir);
  assert.deepEqual([again.code, again.isHost], [heir.code, true]);
});

const FRESH_STARTS = {
  "closed its room first": (game, peer) => {
    peer.suspend();
    game.host.close();
    return hostOn(game, peer.reload());
  },
  "hosts another game": (game, peer) => hostOn(game, peer.reload(), "other@1"),
  "was away until its ticket ran out": (game, peer) => {
    const fresh = peer.reload();
    game.network.run(3700);
    return hostOn(game, fresh);
  },
  "finds nonsense in its memory": (game, peer) => {
    const fresh = peer.reload();
    fresh.memory.set("room:lobby@1", '{"type":"welcome"}\n7');
    return hostOn(game, fresh);
  },
  "is a copy of a tab that plays on": (game, peer) => {
    peer.suspend();
    game.run(1);
    const copy = game.network.peer();
    copy.memory.set("room:lobby@1", peer.memory.get("room:lobby@1"));
    return hostOn(game, copy);
  },
  "kept a room that has since passed to another": async (game, peer) => {
    peer.suspend();
    const kept = peer.memory.get("room:lobby@1");
    await game.join();
    game.run(1);
    const fresh = peer.reload();
    game.run(2);
    fresh.memory.set("room:lobby@1", kept);
    return hostOn(game, fresh);
  },
};

for (const [how, start] of Object.entries(FRESH_STARTS)) {
  Deno.test(`a page that ${how} hosts under a new code`, async () => {
    using game = await lobby({ clients: 0, link: FAR });

    const room = await start(game, game.peerOf(game.host));

    assert.equal(room.isHost, true);
    assert.notEqual(room.code, game.host.code);
    room.close();
  });
}

Deno.test("a lone host that reloads into another room joins it", async () => {
  using game = await lobby({ clients: 0, link: FAR });
  const peer = game.network.peer();
  await hostOn(game, peer);

  const guest = await game.join(peer.reload());

  assert.deepEqual([guest.code, guest.isHost], [game.host.code, false]);
});

Deno.test("a joiner's save is restored if it is the lone host back, and not otherwise", async () => {
  using game = await lobby({ clients: 0, link: FAR });
  const id = game.host.board.scores.add({ name: "kept", points: 7 });
  game.run(1);
  const restore = game.host.save(), { player, tick } = game.host;
  game.hide(game.host);

  const reclaim = (_, [saved]) => saved;
  const again = await game.joinWith({ restore, reclaim }, game.peerOf(game.host).reload());
  assert.deepEqual([again.code, again.isHost], [game.host.code, true]);
  assert.deepEqual([again.player, again.board.scores.get(id).points], [player, 7]);
  assert.ok(again.tick >= tick);

  again.board.scores.update(id, { points: 8 });
  const guest = await game.joinWith({ restore });
  assert.deepEqual([guest.isHost, guest.board.scores.get(id).points], [false, 8]);
  for (const room of [guest, again]) room.close();
});

Deno.test("a lone host that comes back with a save that does not fit is told so", async () => {
  using game = await lobby({ clients: 0, link: FAR });
  game.host.board.scores.add({ name: "kept", points: 7 });
  game.run(1);
  const restore = game.host.save();
  game.hide(game.host);

  const cut = game.joinWith({ restore: restore.slice(0, -1) });
  await assert.rejects(cut, { code: "bad-save", reason: "cut-short" });
  const unfit = game.joinWith({ restore, features: [] }, game.peerOf(game.host).reload());
  await assert.rejects(unfit, { code: "bad-save", reason: "incompatible" });
});
