import assert from "node:assert/strict";
import { gear } from "../../mod.ts";
import { scene } from "../scene.ts";
import { arc, arm, armoury, DEFINITIONS, listen, single } from "./armoury.ts";

const reopen = (restore, definitions) =>
  scene({
    features: [gear(definitions)],
    clients: 0,
    spawn: null,
    room: { game: "test@2", restore, reclaim: (_, waiting) => waiting[0] },
  });

async function saved() {
  using game = await armoury({ clients: 0 });
  const { host } = game;
  const pawn = arm(game, host, { base: "nailgun", parts: [{ socket: "magazine", part: "drum" }] });
  host.gear.use();
  host.gear.tag("rapid", true);
  host.gear.draft("machete").show();
  host.gear.apply({ moveset: "lance", input: "go" });
  game.run(2.9);
  host.gear.perform("go");
  game.run(1 / 60);
  return { pawn, tools: host.gear.tools(pawn), bytes: host.save() };
}

Deno.test("a version that adds a tool, a socket, a part, a tag and a move opens the same gear", async () => {
  const { pawn, tools, bytes } = await saved(), { nailgun } = DEFINITIONS.tools;
  const sockets = { ...nailgun.sockets, barrel: { takes: "barrel" } };
  // Each sorts before what was there.
  using game = await reopen(bytes, {
    tools: {
      ...DEFINITIONS.tools,
      adze: {},
      nailgun: { ...nailgun, sockets, tags: { ...nailgun.tags, aiming: {} } },
    },
    parts: { ...DEFINITIONS.parts, awl: { kind: "barrel" } },
    movesets: { ...DEFINITIONS.movesets, axe: single(arc(1, 0, 1)) },
  });
  const { gear, player } = game.host;

  assert.deepEqual(gear.tools(pawn), tools);
  assert.deepEqual(gear.stance(pawn), { moveset: "lance", mode: "only" });
  assert.equal(gear.draftOf(player), undefined);
  // The scene has run for a second: the saved move has ended, and the buffered one has 2 s left.
  const heard = listen(game.host, {
    "move-ended": ({ moveset, reason }) => `${moveset} ${reason}`,
  });
  game.run(2.5);
  assert.deepEqual(heard, ["move-ended lance finished"]);
});

Deno.test("a version that lacks a saved part or moveset refuses the save, and names it", async () => {
  const { bytes } = await saved();
  const { drum: _, ...parts } = DEFINITIONS.parts,
    { lance: __, ...movesets } = DEFINITIONS.movesets;
  for (const [change, message] of [[{ parts }, /"drum"/], [{ movesets }, /lance/]]) {
    await assert.rejects(reopen(bytes, { ...DEFINITIONS, ...change }), {
      code: "bad-save",
      message,
    });
  }
});
