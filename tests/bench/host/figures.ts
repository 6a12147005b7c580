import { seededRandom } from "../../../common/mod.ts";
import { ENGINES } from "../../physics/engines.ts";
import { at } from "../../scene.ts";
import { median, ratio } from "../statistics.ts";
import { CRATE, emptyYard, furnish, layOut, yard } from "../yard.ts";
import { ammoYard } from "./ammo.ts";
import { bytesAllocatedIn, heapKilobytes } from "./heap.ts";

const TICKS_PER_ROUND = 12;

/** Returns what plays one frame of a game, and gives the milliseconds that its host took. */
function timeHost(game) {
  game.hide(game.host);
  return () => {
    let took;
    game.play(1 / 60, (now) => {
      const start = performance.now();
      game.host.update(now);
      took = performance.now() - start;
    });
    return took;
  };
}

/**
 * Gives each contender's milliseconds a tick in every round. They take turns tick by tick, so that
 * none has warmer caches than another.
 */
function race(contenders, rounds) {
  const times = contenders.map(() => Array(rounds).fill(0));
  for (let tick = 0; tick < rounds * TICKS_PER_ROUND; tick++) {
    const round = Math.floor(tick / TICKS_PER_ROUND);
    contenders.forEach((step, index) => times[index][round] += step() / TICKS_PER_ROUND);
  }
  return times;
}

export async function tickCost(seed) {
  using one = await yard({ seed });
  const ours = timeHost(one), ammos = [await ammoYard(seed, false), await ammoYard(seed, true)];
  race([ours, ...ammos], 40);
  const [host, ammo, ammoAsleep] = race([ours, ...ammos], 50);

  return {
    tickOverAmmo: ratio(host, ammo),
    tickOverAmmoForcedAsleep: ratio(host, ammoAsleep),
    tickMs: median(host),
    ammoTickMs: median(ammo),
  };
}

/** The yard with one crate swinging on a rope, beside the yard without. */
export async function loadCost(seed) {
  using plain = await yard({ seed });
  using loaded = await yard({ seed });
  const { bodies, ropes } = loaded.host;
  const body = bodies.spawn({ ...CRATE, position: at(3, 9, 12) });
  ropes.spawn({ from: at(0, 13, 12), to: { body } });

  const hosts = [timeHost(plain), timeHost(loaded)];
  race(hosts, 30);
  const [without, withLoad] = race(hosts, 40);
  if (bodies.isResting(body)) throw new Error("The crate stopped swinging.");
  return { loadedTickCost: ratio(withLoad, without) };
}

/** The yard's ropes and crates asleep, with a host whose player stands still. */
export async function idleCost(seed) {
  using game = await emptyYard({ seed, players: 1 });
  furnish(game.host, layOut());
  game.run(60);

  const ticks = 600;
  game.hide(game.host);
  const update = (now) => game.host.update(now);
  const bytes = await bytesAllocatedIn(update, () => game.run(ticks / 60, update));
  return { idleBytesPerTick: bytes / ticks };
}

/** The same yard on each engine, taking turns. */
export async function engineCost(seed) {
  using onAmmo = await yard({ seed, engine: ENGINES.ammo });
  using onRapier = await yard({ seed, engine: ENGINES.rapier });
  const hosts = [timeHost(onAmmo), timeHost(onRapier)];
  race(hosts, 40);
  const [ammo, rapier] = race(hosts, 50);

  return {
    tickOnAmmoMs: median(ammo),
    tickOnRapierMs: median(rapier),
    rapierOverAmmo: ratio(rapier, ammo),
  };
}

/** With two players, since every client simulates the ropes too. That leaves less that does not grow. */
export async function scaling(seed) {
  using one = await yard({ seed, players: 2, warmUp: 3 });
  using ten = await yard({ seed, players: 2, warmUp: 3, yards: 10 });
  const [single, tenfold] = race([timeHost(one), timeHost(ten)], 15);
  return { tenfoldCost: ratio(tenfold, single) };
}

/** Of the host and one client together, since they share the process. It needs `--expose-gc`. */
export async function growth(seed) {
  using game = await emptyYard({ seed, players: 2 });
  const { bodies, carry, ropes, physics } = game.host, random = seededRandom(seed);
  const standing = [];

  function churn() {
    if (game.host.tick % 15 !== 0) return;
    const x = 15 + 20 * random(), z = 20 * random();
    const body = carry.spawn({ ...CRATE, position: at(x, 2, z) });
    standing.push({ body, rope: ropes.spawn({ from: at(x, 6, z), to: { body }, segments: 32 }) });

    const toCut = standing.at(-4);
    if (toCut) toCut.pieces = ropes.host.cut(toCut.rope, { at: 0.2 + 0.6 * random() });
    if (standing.length > 8) remove(standing.shift());
  }

  function remove({ body, rope, pieces = [rope] }) {
    for (const piece of pieces) if (ropes.get(piece)) ropes.remove(piece);
    bodies.remove(body);
  }

  /**
   * What stands at any moment holds 200 kB more or less, by how much of it happens to be moving.
   * So each reading is of the empty yard, where all that is left over is a leak.
   */
  function readAfter(seconds) {
    // A WeakMap's table grows with the dead keys of the longest wait for a collection so far.
    for (let left = seconds; left > 0; left -= 10) {
      game.play(10, churn);
      gc();
    }
    standing.splice(0).forEach(remove);
    game.play(2);

    const { data, code } = heapKilobytes();
    return { data: data + physics.memoryInUse() / 1000, code };
  }

  // The first reading loads what it takes to read.
  heapKilobytes();
  const before = readAfter(60), after = readAfter(120);
  return {
    growthKbPerMinute: (after.data - before.data) / 2,
    compiledCodeKbPerMinute: (after.code - before.code) / 2,
  };
}

/** Simulated milliseconds from the host's end until every client plays under its successor. */
export async function migrationMs(seed, end) {
  using game = await yard({ seed, warmUp: 2 });
  const start = game.network.now, waiting = new Set(game.clients);
  for (const room of game.clients) room.on("host-changed", () => waiting.delete(room));

  if (end === "clean") game.host.close();
  else game.crash(game.host);

  while (waiting.size > 0) {
    if (game.network.now - start > 30_000) throw new Error("The room did not find a new host.");
    game.play(1 / 60);
  }
  return game.network.now - start;
}
