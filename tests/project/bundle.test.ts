import assert from "node:assert/strict";
import { bundle } from "../bundle.ts";

/** Text that only gear's code holds, from each of its parts. */
const GEAR = ["steel-blade", "duplicate-socket", "move progress", "apply-moveset", "reelSpeed"];

Deno.test("a game that does not list gear ships none of it, nor any of the overlay", async () => {
  const without = await bundle("ropes", "ropes()");
  const withGear = await bundle("gear, standardGear", "gear(standardGear)");

  assert.deepEqual(GEAR.filter((text) => without.includes(text)), []);
  assert.deepEqual(GEAR.filter((text) => withGear.includes(text)), GEAR);
  assert.ok(!withGear.includes("ropekit-overlay"));
});

Deno.test("a game that does not list prediction or joints ships neither", async () => {
  const marks = ["maxBodies", "isInHand", "breakTorque"];
  const without = await bundle("carry, hauling", "carry(), hauling()");
  const withBoth = await bundle("joints, prediction", "joints(), prediction()");

  assert.deepEqual(marks.filter((text) => without.includes(text)), []);
  assert.deepEqual(marks.filter((text) => withBoth.includes(text)), marks);
});

Deno.test("a game that does not import voice ships none of it", async () => {
  const marks = ["getUserMedia", "usedtx", "no-microphone", "AudioContext"];
  const without = await bundle("carry, webrtc", "carry(), webrtc()");
  const withVoice = await bundle("voice", "voice()", "voice/mod.ts");

  assert.deepEqual(marks.filter((text) => without.includes(text)), []);
  assert.deepEqual(marks.filter((text) => withVoice.includes(text)), marks);
  assert.ok(!withVoice.includes("HRTF"));
});

Deno.test("a game that does not call listRooms ships none of it", async () => {
  const mark = "The listing of rooms";
  assert.ok(!(await bundle("carry, webrtc", "carry(), webrtc()")).includes(mark));
  assert.ok((await bundle("listRooms", "listRooms")).includes(mark));
});
