// Restores saves of the soak's game on Rapier, and each room's own save on ammo.js again. It reads
// its jobs from stdin, and prints what it finds.

import { hostRoom } from "ropekit";
import { ENGINES } from "../physics/engines.ts";
import { featuresOf, FLOOR } from "../soak/game.ts";
import { loggerInto, read, runTicks, withSpy } from "./readings.ts";

async function reopen(engine, seed, restore, ticks) {
  const physics = await ENGINES[engine](), errors = [];
  physics.addStatic(FLOOR);
  const features = withSpy(featuresOf(seed)), logger = loggerInto(errors);
  const room = await hostRoom({ game: "soak@1", features, physics, logger, restore });

  const first = read(room), save = room.save();
  await runTicks(room, ticks);
  const later = read(room);
  room.close();
  physics.dispose();
  if (errors.length > 0) throw errors[0];
  return { save, found: { engine, first, later } };
}

const results = [];
for (const { seed, save, ticks } of await new Response(Deno.stdin.readable).json()) {
  const there = await reopen("rapier", seed, Uint8Array.fromBase64(save), ticks);
  const back = await reopen("ammo", seed, there.save, ticks);
  results.push([there.found, back.found]);
}
console.log(JSON.stringify(results));
