import assert from "node:assert/strict";
import { soak } from "./soak.ts";

Deno.test("a few seeds of the soak hold, and give every check work", async () => {
  const runs = [];
  for (let seed = 1; seed <= 6; seed++) runs.push(await soak(seed));

  for (const key of ["hostChanges", "tallies", "drawings", "results"]) {
    assert.ok(runs.some((counts) => counts[key] > 0), `no ${key}`);
  }
});

Deno.test("a joiner who times out on a room with no host gets in on the next try", async () => {
  // In these seeds the host crashes while it loads a level, and is excused for 15 s. In the second,
  // the joiner's link has begun to open.
  for (const seed of [6115, 13046]) assert.equal((await soak(seed)).joinsWithoutHost, 1);
});

Deno.test("a seed tells the same story each time", async () => {
  const stories = [[], []];
  for (const story of stories) story.push(await soak(7, (line) => story.push(line)));

  assert.deepEqual(stories[0], stories[1]);
});

Deno.test("a rope whose rest is told in an overdue transaction ends as the host's", async () => {
  // In this seed a client's copy falls asleep, 15 cm out, before the news comes.
  assert.ok((await soak(147)).drawings > 0);
});

Deno.test("a pawn whose row comes late appears where it then is", async () => {
  // In this seed the row waits a second, and the link then recovers all at once.
  assert.ok((await soak(2015)).drawings > 0);
});

Deno.test("a pawn may be predicted to hold what it stands on", async () => {
  // In one seed a correction puts a client's pawn on the crate that it has just grabbed. In the
  // other, that crate is in its island too.
  for (const seed of [4361, 8360]) assert.ok((await soak(seed)).drawings > 0);
});
