import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { serveExamples } from "../../../examples/serve.ts";
import { bodies, hostRoom } from "../../../mod.ts";
import { ammoPhysics } from "../../../physics/ammo/mod.ts";
import { TEST_ADDRESS } from "../../e2e/harness/mod.ts";
import { at, box, FAR, testBothSides } from "../../scene.ts";
import { collect, lobby } from "./lobby.ts";

testBothSides("closing twice says so once, and ends what was pending", async (pick) => {
  using game = await lobby({ link: FAR });
  const room = pick(game), closed = collect(room, "closed", ({ reason }) => reason);
  const before = room.board.score.send({ points: 1 });

  room.close();
  room.close();
  game.run(1);

  const results = await Promise.all([before.result, room.board.score.send({ points: 1 }).result]);
  assert.deepEqual([closed, results.map(({ reason }) => reason)], [["left"], [
    "owner-lost",
    "owner-lost",
  ]]);
  assert.throws(() => room.board.said.emit({ text: "" }), { code: "wrong-state" });
});

testBothSides("a listener may close the room, and closed is the last event", async (pick) => {
  using game = await lobby({ link: FAR });
  const room = pick(game), heard = collect(room, "closed", () => "closed");
  room.on("closed", () => room.close());
  room.board.said.on(({ text }) => {
    heard.push(text);
    room.close();
  });

  for (const text of ["one", "two"]) game.host.board.said.emit({ text });
  game.run(1);
  assert.deepEqual(heard, ["one", "two", "closed"]);
});

testBothSides("closing on a dead link is harmless", async (pick) => {
  using game = await lobby({ link: FAR });
  game.peerOf(pick(game)).disconnect();
  game.run(20);
  pick(game).close();
  assert.equal(pick(game).status, "closed");
});

testBothSides("a listener that throws is reported once, and disturbs nothing", async (pick) => {
  using game = await lobby({ link: FAR });
  const { said } = pick(game).board, heard = [];
  said.on(() => pick(game).update(0));
  said.on(({ text }) => heard.push(text));

  for (const text of ["one", "two"]) game.host.board.said.emit({ text });
  game.run(1);

  assert.deepEqual(heard, ["one", "two"]);
  assert.deepEqual(game.errors.splice(0).map(({ cause }) => cause.code), ["wrong-state"]);
});

Deno.test("closing gives the physics world back as it was", async () => {
  const physics = await ammoPhysics();
  async function play() {
    const room = await hostRoom({ game: "solo@1", physics, features: [bodies()] });
    for (let n = 0; n < 20; n++) room.bodies.spawn({ shape: box(1), position: at(2 * n) });
    room.close();
    return physics.memoryInUse();
  }

  await play();
  assert.equal(await play(), await play());
  assert.equal(physics.raycast(at(0, 5), at(0, -5)), null);
  physics.dispose();
});

Deno.test("a process whose rooms played over real links exits by itself, and silently", async () => {
  await using site = await serveExamples({ port: 0 });
  const script = fileURLToPath(new URL("./leaving.process.ts", import.meta.url));
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-qA", script, site.url, TEST_ADDRESS],
    env: { NO_COLOR: "1" },
    signal: AbortSignal.timeout(60_000),
  }).output();

  const [out, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.deepEqual({ code, out, errors }, { code: 0, out: "direct true 7\n", errors: "" });
});
