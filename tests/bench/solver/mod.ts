// The rope solver's speed and accuracy, beside Jolt, ammo.js and Rapier.

import { median, ratio } from "../statistics.ts";
import { catenaryErrorMm, energyKeptPercent, stretchPercent } from "./accuracy.ts";
import { ammo } from "./ammo.ts";
import { speedupInChromium } from "./chromium.ts";
import { jolt } from "./jolt.ts";
import { race } from "./race.ts";
import { rapier } from "./rapier.ts";
import { roomEnergyKeptPercent, roomStretchPercent } from "./room.ts";
import { ropekit } from "./ropekit.ts";
import { dragging, swinging, TICK } from "./scenes.ts";

export async function run({ seed }: { seed: number }): Promise<Record<string, number>> {
  const scene = swinging(200, seed);
  const sleepers = await ropekit(scene);
  for (const rope of sleepers.ropes) sleepers.world.sleep(rope);

  const free = race({
    ours: await ropekit(scene),
    jolt: await jolt(scene),
    ammo: await ammo(scene),
    rapier: await rapier(scene),
    tenfold: await ropekit(swinging(2000, seed)),
    asleep: { step: () => sleepers.world.step(TICK) },
  });
  const colliding = race({ ours: await ropekit(dragging(seed)), jolt: await jolt(dragging(seed)) });

  const figures: Record<string, number> = {
    speedupOverJolt: ratio(free.jolt, free.ours),
    speedupOverJoltInChromium: await speedupInChromium(seed),
    speedupOverAmmo: ratio(free.ammo, free.ours),
    speedupOverRapier: ratio(free.rapier, free.ours),
    speedupWithCollisions: ratio(colliding.jolt, colliding.ours),
    stretchPercent: await stretchPercent(ropekit),
    catenaryErrorMm: await catenaryErrorMm(ropekit),
    energyKeptPercent: await energyKeptPercent(ropekit),
    roomStretchPercent: await roomStretchPercent(),
    roomEnergyKeptPercent: await roomEnergyKeptPercent(),
    tenfoldCost: ratio(free.tenfold, free.ours),
    asleepCostPercent: ratio(free.asleep, free.ours) * 100,
    stepMs: median(free.ours),
    stepWithCollisionsMs: median(colliding.ours),
    joltStepWithCollisionsMs: median(colliding.jolt),
  };
  for (const [name, peer] of [["jolt", jolt], ["ammo", ammo], ["rapier", rapier]] as const) {
    figures[`${name}StepMs`] = median(free[name]);
    figures[`${name}StretchPercent`] = await stretchPercent(peer);
    figures[`${name}CatenaryErrorMm`] = await catenaryErrorMm(peer);
    figures[`${name}EnergyKeptPercent`] = await energyKeptPercent(peer);
  }
  return figures;
}
