// Prints the bytes that a steady tick allocates. allocation.test.ts runs it, with V8's flags.

import { createRopeWorld } from "../../../rope/solver/mod.ts";
import { FLOOR, TICK, v } from "./scene.ts";

declare function gc(): void;

const world = await createRopeWorld();
const floor = world.addCollider({ ...FLOOR, position: v(0, -5) });
const ropes = Array.from(
  { length: 100 },
  () => world.add({ from: v(), to: v(3), length: 4, segments: 4, damping: 2 }),
);
const hand = v(3), place = v(0, -5), points = new Float32Array(15), peak = { at: 0, value: 0 };

/** Half of the ropes are shaken, and half hang still but are kept awake. */
function tick(count: number): void {
  hand.y = place.x = Math.sin(count / 20) * 0.3;
  world.moveCollider(floor, place);
  for (let index = 0; index < ropes.length; index++) {
    if (index % 2 === 0) world.pin(ropes[index], "to", hand);
    else world.wake(ropes[index]);
    world.points(ropes[index], points);
    world.peakTension(ropes[index], peak);
  }
  world.step(TICK);
}

function bytesPerTick(ticks: number): number {
  gc();
  const before = Deno.memoryUsage().heapUsed;
  for (let count = 0; count < ticks; count++) tick(count);
  return (Deno.memoryUsage().heapUsed - before) / ticks;
}

bytesPerTick(6000);
// The median, because compiling a function allocates too.
console.log([1, 2, 3].map(() => bytesPerTick(1000)).sort((a, b) => a - b)[1].toFixed(1));
