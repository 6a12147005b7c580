// The rope solver's speed and accuracy, beside Jolt, ammo.js and Rapier.

import { median, ratio } from "../statistics.ts";
import { catenaryErrorMm, energyKeptPercent, stretchPercent } from "./accuracy.ts";
import { ammo } from "./ammo.ts";
import { jolt } from "./jolt.ts";
import { rapier } from "./rapier.ts";
import { roomEnergyKeptPercent, roomStretchPercent } from "./room.ts";
import { ropekit } from "./ropekit.ts";
import { dragging, type Simulation, swinging, TICK } from "./scenes.ts";

const WARM_UP_TICKS = 60;
const ROUNDS = 30;
const TICKS_PER_ROUND = 10;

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

/** Runs the contenders in turn, and returns each one's milliseconds per step in each round. */
function race<Name extends string>(
  contenders: Record<Name, Pick<Simulation, "step">>,
): Record<Name, number[]> {
  const times = {} as Record<Name, number[]>;
  for (const name in contenders) {
    times[name] = [];
    for (let tick = 0; tick < WARM_UP_TICKS; tick++) contenders[name].step();
  }

  for (let round = 0; round < ROUNDS; round++) {
    for (const name in contenders) {
      const start = performance.now();
      for (let tick = 0; tick < TICKS_PER_ROUND; tick++) contenders[name].step();
      times[name].push((performance.now() - start) / TICKS_PER_ROUND);
    }
  }
  return times;
}
