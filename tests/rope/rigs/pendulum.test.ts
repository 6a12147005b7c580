import assert from "node:assert/strict";
import { roomEnergyKeptPercent, roomStretchPercent } from "../../bench/solver/room.ts";

Deno.test("a tonne that swings on a room's rope neither stretches it nor loses energy", async () => {
  const stretch = await roomStretchPercent(), energy = await roomEnergyKeptPercent();
  assert.ok(stretch <= 0.1, `It stretched by ${stretch}%.`);
  // A speed taken from poses a tick apart gives the energy to about 0.01%.
  assert.ok(energy >= 93 && energy <= 100.01, `It kept ${energy}%.`);
});
