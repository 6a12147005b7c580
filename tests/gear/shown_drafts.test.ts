import assert from "node:assert/strict";
import { FAR, testBothSides } from "../scene.ts";
import { armoury, listen } from "./armoury.ts";

const bladeOf = (build) => build?.parts[0].part ?? "none";
const watch = (room) => listen(room, { "draft-changed": ({ build }) => bladeOf(build) });
const lines = (...blades) => blades.map((blade) => `draft-changed ${blade}`);

testBothSides("a working build is shown as it is edited, at a bounded rate", async (side) => {
  using game = await armoury({ spawn: null });
  const player = side(game), heard = game.rooms.map(watch), draft = player.gear.draft("machete");
  game.run(0.5);
  assert.deepEqual(heard, [[], [], []]);

  draft.show();
  game.run(0.6);
  draft.fit("blade", "long-blade");
  draft.fit("blade", "drum");
  player.gear.draft("nailgun").hide();
  game.run(0.6);
  for (const events of heard) assert.deepEqual(events, lines("steel-blade", "long-blade"));

  let edits = 0;
  game.run(3, () => draft.fit("blade", edits++ % 2 ? "long-blade" : "steel-blade"));
  draft.import('{ "base": "nailgun", "parts": [{ "socket": "magazine", "part": "drum" }] }');
  game.run(3);
  const { accepted, ...refused } = player.requests.counts()["show-draft"];
  assert.ok(accepted > 8 && accepted <= 2 + 3 * 4 + 2, `${accepted} requests`);
  assert.deepEqual(refused, {});

  const late = await game.join(), heardLate = watch(late);
  game.run(0.5);
  for (const room of game.rooms) assert.deepEqual(room.gear.draftOf(player.player), draft.export());
  draft.hide();
  game.run(0.6);
  assert.deepEqual(heardLate, lines("drum", "none"));
});

testBothSides("a watcher hears the build that it missed in an outage", async (side) => {
  using game = await armoury();
  const away = game.clients[1], heard = watch(away), draft = side(game).gear.draft("machete");
  draft.show();
  game.run(1);
  game.peerOf(away).disconnect();
  game.run(17);
  draft.fit("blade", "long-blade");
  game.peerOf(away).reconnect();
  game.run(8);
  assert.deepEqual(heard, lines("steel-blade", "long-blade"));
});

Deno.test("edits that a change of host loses are shown again, and the old host's build goes", async () => {
  using game = await armoury({ clients: 3 });
  const [heir, , editor] = game.clients;
  const drafts = [game.host, heir, editor].map((room) => room.gear.draft("machete"));
  const known = game.clients.map(({ gear }) => {
    const builds = new Map();
    gear.on("draft-changed", ({ player, build }) => builds.set(player, bladeOf(build)));
    return builds;
  });
  for (const draft of drafts) draft.show();
  game.run(2);

  game.peerOf(heir).setLink({ loss: 1 });
  for (const draft of drafts) draft.fit("blade", "long-blade");
  game.run(0.6);
  game.host.close();
  game.run(0.2);
  game.peerOf(heir).setLink(FAR);
  game.run(10);

  assert.ok(heir.isHost);
  for (const { gear } of game.clients) {
    const shown = [game.host, heir, editor].map(({ player }) => bladeOf(gear.draftOf(player)));
    assert.deepEqual(shown, ["none", "long-blade", "long-blade"]);
  }
  for (const builds of known) {
    const heard = [game.host, heir, editor].map(({ player }) => builds.get(player));
    assert.deepEqual(heard, ["none", "long-blade", "long-blade"]);
  }
});

Deno.test("a build is no longer shown after a reload, and the host may veto it", async () => {
  using game = await armoury();
  const heard = watch(game.host);
  game.clients[0].gear.draft("machete").show();
  game.run(1);
  const returned = await game.reload(game.clients[0]);
  game.run(1);
  assert.deepEqual(heard, lines("steel-blade", "none"));

  game.host.requests.veto(({ verb }) => verb === "show-draft");
  returned.gear.draft("machete").show();
  game.run(5);
  assert.equal(heard.length, 2);
  assert.deepEqual(returned.requests.counts()["show-draft"], { accepted: 1, denied: 3 });
});
