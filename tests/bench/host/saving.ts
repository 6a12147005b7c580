// What a save costs. To run it alone: `deno run -A tests/bench/host/saving.ts`.

import process from "node:process";
import { hostRoom, ropes } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";
import { seededRandom } from "../../../common/mod.ts";
import { at, box } from "../../scene.ts";
import { median, ratio } from "../statistics.ts";

const COUNT = 1000, ROUNDS = 9, TICKS_PER_ROUND = 3;

/** A solo room of free-swinging ropes, and as many crates that tumble through the air. */
async function busyRoom(seed, count) {
  const physics = await ammoPhysics(), random = seededRandom(seed);
  const room = await hostRoom({ game: "bench@1", physics, features: [ropes({ maxRopes: count })] });

  for (let index = 0; index < count; index++) {
    const x = index % 100 * 8, z = Math.floor(index / 100) * 8;
    const free = at(x + 2 + random(), 9, z + random());
    room.ropes.spawn({ from: at(x, 10, z), to: { free }, segments: 32 });
    const body = room.bodies.spawn({ shape: box(0.5), position: at(x, 100, z) });
    room.bodies.setMotion(body, { angular: at(random(), random(), random()) });
  }

  let frames = 0;
  return {
    room,
    tick: () => room.update(frames++ * 1000 / 60),
    [Symbol.dispose]() {
      room.close();
      physics.dispose();
    },
  };
}

/** In ms of processor time, which counts the collector's threads and not other programs. */
function time(run, times = 1) {
  const start = process.cpuUsage();
  for (let done = 0; done < times; done++) run();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / times;
}

export async function saveCost(seed) {
  using one = await busyRoom(seed, COUNT);
  using ten = await busyRoom(seed, 10 * COUNT);
  for (let frame = 0; frame < 10; frame++) for (const { tick } of [one, ten]) tick();
  const [bytes, tenfoldBytes] = [one, ten].map(({ room }) => room.save().length);

  // Ten small saves make as much garbage as a large one, so each side pays for its own.
  const ticks = [], saves = [], tenfoldSaves = [];
  for (let round = 0; round < ROUNDS; round++) {
    ticks.push(time(one.tick, TICKS_PER_ROUND));
    saves.push(time(() => one.room.save(), 10));
    tenfoldSaves.push(time(() => ten.room.save()));
  }

  const { bodies } = one.room, resting = [...bodies.ids()].filter((body) => bodies.isResting(body));
  if (resting.length > 0 || one.room.ropes.stats().awake < COUNT) throw new Error("Some slept.");
  return {
    saveOverTick: ratio(saves, ticks),
    saveMs: median(saves),
    saveKb: bytes / 1000,
    tenfoldSaveCost: ratio(tenfoldSaves, saves),
    tenfoldSaveBytes: tenfoldBytes / bytes,
  };
}

if (import.meta.main) console.log(await saveCost(1));
