import assert from "node:assert/strict";
import { scoreboard } from "../../examples/scoreboard.ts";
import { FAR, scene, testBothSides } from "../scene.ts";

const pointsIn = (room) => room.scoreboard.ranking().map(({ points }) => points);
const open = () => scene({ features: [scoreboard], clients: 2, link: FAR });

testBothSides("a player gives points away, but no more than it has", async (side) => {
  using game = await open();
  const giver = side(game), taker = game.clients[1], heard = [];
  taker.scoreboard.onScored(({ points }) => heard.push(points));
  game.host.scoreboard.award(giver.player, 10);
  game.run(1);

  const tickets = [7, 7, -1].map((points) => giver.scoreboard.give(taker.player, points));
  const results = await game.settle(Promise.all(tickets.map(({ result }) => result)));
  game.run(1);

  assert.deepEqual(results.map(({ reason }) => reason), [undefined, "too-few-points", "malformed"]);
  assert.deepEqual(heard, [10, 7]);
  for (const room of game.rooms) assert.deepEqual(pointsIn(room), [7, 3, 0]);
  assert.throws(() => taker.scoreboard.award(taker.player, 1), { code: "host-only" });
});

Deno.test("the scores reach a late joiner, and outlive the host", async () => {
  using game = await open();
  const [first, second] = game.clients;
  game.host.scoreboard.award(first.player, 10);
  game.host.scoreboard.award(second.player, 4);
  game.run(1);

  const late = await game.join();
  assert.deepEqual(pointsIn(late), [10, 4, 0, 0]);
  game.run(1);
  game.crash(game.host);
  game.run(10);

  assert.ok(game.clients.some(({ isHost }) => isHost));
  assert.ok((await game.settle(first.scoreboard.give(late.player, 1).result)).accepted);
  game.run(1);
  for (const room of game.clients) assert.deepEqual(pointsIn(room).slice(0, 3), [9, 4, 1]);
});

Deno.test("the manual shows the scoreboard as it is", async () => {
  const [manual, example] = await Promise.all(
    ["docs/extending.md", "examples/scoreboard.ts"]
      .map((path) => Deno.readTextFile(new URL(`../../${path}`, import.meta.url))),
  );
  assert.ok(manual.includes(example.slice(example.indexOf("import "))));
});
