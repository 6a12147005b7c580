import { seededRandom } from "../../../common/mod.ts";
import { at } from "../../scene.ts";
import { CRATE, emptyYard, mean, percentile, yard } from "../yard.ts";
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

/** Runs the contenders in turn, and gives each one's milliseconds a tick in every round. */
function race(contenders, rounds) {
  const times = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    contenders.forEach((tick, index) =>
      times[index].push(mean(Array.from({ length: TICKS_PER_ROUND }, tick)))
    );
  }
  return times;
}

const median = (values) => percentile(values, 0.5);
const ratio = (over, under) => median(over.map((time, round) => time / under[round]));

export async function tickCost(seed) {
  using one = await yard({ seed });
  const ours = timeHost(one), ammos = [await ammoYard(seed, false), await ammoYard(seed, true)];
  race([ours, ...ammos], 40);
  const [host, ammo, ammoAsleep] = race([ours, ...ammos], 60);

  using ten = await yard({ seed, yards: 10, warmUp: 3 });
  const [single, tenfold] = race([ours, timeHost(ten)], 9);

  return {
    tickOverAmmo: ratio(host, ammo),
    tickOverAmmoForcedAsleep: ratio(host, ammoAsleep),
    tenfoldCost: ratio(tenfold, single),
    tickMs: median(host),
    ammoTickMs: median(ammo),
  };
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
    return (heapUsed + external + physics.engine.memoryInUse()) / 1000;
  }

  game.play(120, churn);
  const readings = Array.from({ length: 7 }, () => {
    game.play(20, churn);
    return kilobytes();
  });
  // The median of all slopes, since the compiler frees and makes code at moments of its own.
  const slopes = readings.flatMap((from, n) =>
    readings.slice(n + 1).map((to, gap) => (to - from) * 3 / (gap + 1))
  );
  return { growthKbPerMinute: median(slopes) };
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
