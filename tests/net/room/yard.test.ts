// The benchmarks' byte counts, errors and corrections, which are repeatable, over shorter runs.

import assert from "node:assert/strict";
import {
  besideColyseus,
  grabAndDrop,
  inACrowd,
  inTheYard,
  whileIdle,
  whileTouching,
} from "../../bench/bandwidth/figures.ts";
import { migrationMs } from "../../bench/host/figures.ts";

function assertAtMost(figures, limits) {
  for (const [name, limit] of Object.entries(limits)) {
    assert.ok(figures[name] <= limit, `${name} is ${figures[name]}; its limit is ${limit}`);
  }
}

Deno.test("a client follows the yard closely on 6 kB/s down and 2 kB/s up", async () => {
  assertAtMost(await inTheYard(1, 4), {
    downBytesPerSecond: 6000,
    upBytesPerSecond: 2000,
    ropeErrorCm: 5,
    bodyErrorCm: 2,
    joinBytes: 40_000,
  });
});

Deno.test("a client follows ropes that drag over the floor to 4 cm", async () => {
  assertAtMost(await whileTouching(1, 4), { touchingRopeErrorCm: 4 });
});

Deno.test("pawns and bodies take at most two fifths of the bytes that Colyseus needs", async () => {
  const { savingOverColyseus } = await besideColyseus(1, 6);
  assert.ok(savingOverColyseus >= 2.5, `${savingOverColyseus}`);
});

Deno.test("held and sleeping things add no bytes", async () => {
  assert.deepEqual(await whileIdle(1, 2), { heldBytesPerSecond: 0, asleepBytesPerSecond: 0 });
});

Deno.test("a grab takes at most 20 bytes, and a drop 32", async () => {
  assertAtMost(await grabAndDrop(1), { grabBytes: 20, dropBytes: 32 });
});

Deno.test("32 players on a home uplink are seldom corrected, and see bodies to 10 cm", async () => {
  // The yard takes up to 4 s to reach everyone, and is first compared after 2 s and a third of this.
  assertAtMost(await inACrowd(1, 7.5), { crowdCorrectionsPerMinute: 1, crowdBodyErrorCm: 10 });
});

Deno.test("the yard plays on within 2 s of a clean leave and 6 s of a crash", async () => {
  const figures = { clean: await migrationMs(1, "clean"), crash: await migrationMs(1, "crash") };
  assertAtMost(figures, { clean: 2000, crash: 6000 });
});
