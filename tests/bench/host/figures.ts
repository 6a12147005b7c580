import { getHeapSpaceStatistics } from "node:v8";
import { seededRandom } from "../../../common/mod.ts";
import { at } from "../../scene.ts";
import { CRATE, emptyYard, percentile, yard } from "../yard.ts";
import { ammoYard } from "./ammo.ts";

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

const median = (values) => percentile(values, 0.5);
const ratio = (over, under) => median(over.map((time, round) => time / under[round]));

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
    if (standing.length <= 8) return;

    const { body: oldest, pieces } = standing.shift();
    for (const piece of pieces) if (ropes.get(piece)) ropes.remove(piece);
    bodies.remove(oldest);
  }

  function kilobytes() {
    for (let pass = 0; pass < 3; pass++) gc();
    const { heapUsed, external } = Deno.memoryUsage();
    const code = getHeapSpaceStatistics()
      .filter(({ space_name }) => /code|trusted/.test(space_name))
      .reduce((sum, { space_used_size }) => sum + space_used_size, 0);
    return {
      data: (heapUsed - code + external + physics.engine.memoryInUse()) / 1000,
      code: code / 1000,
    };
  }

  game.play(180, churn);
  const readings = Array.from({ length: 13 }, () => {
    game.play(10, churn);
    return kilobytes();
  });

  /** The median of all slopes, which one odd reading does not move. */
  const perMinute = (key) =>
    median(
      readings.flatMap((from, n) =>
        readings.slice(n + 1).map((to, gap) => (to[key] - from[key]) * 6 / (gap + 1))
      ),
    );
  // V8 goes on compiling for many minutes. Its code is in the heap too, and is counted apart.
  return { growthKbPerMinute: perMinute("data"), compiledCodeKbPerMinute: perMinute("code") };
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
