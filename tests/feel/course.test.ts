import assert from "node:assert/strict";
import { measureCourse } from "../bench/feel/course.ts";
import { measureSwinging } from "../bench/feel/swinging.ts";
import { measureWrapping } from "../bench/feel/wrapping.ts";

Deno.test("at 150 ms, each press shows on its frame and none is corrected", async () => {
  const { rideDriftCm, wallOverlapCm, ...counts } = await measureCourse([1, 2, 3, 4]);

  assert.deepEqual(counts, {
    mountCorrections: 0,
    dismountCorrections: 0,
    grabCorrections: 0,
    releaseCorrections: 0,
    responseTicks: 1,
  });
  assert.ok(rideDriftCm > 0 && rideDriftCm <= 1, `A rider drifted by ${rideDriftCm} cm.`);
  assert.ok(wallOverlapCm <= 2, `A crate was ${wallOverlapCm} cm into the wall.`);
  assert.deepEqual(await measureSwinging([1, 2]), { swingCorrections: 0, grappleCorrections: 0 });
  assert.deepEqual(await measureWrapping([1, 2]), { wrapCorrections: 0 });
});
