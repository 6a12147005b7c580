import { carry, swings, ziplines } from "../../../mod.ts";
import { FAR, scene } from "../../scene.ts";

/** The seeds that every figure is the worst of. */
export const seedsFrom = (seed, count = 17) =>
  Array.from({ length: count }, (_, index) => seed * 1000 + index);

/** A scripted client, a watcher and their host, at 150 ms round trip, 20 ms jitter and 2% loss. */
export async function scriptedClient(seed, start, level) {
  const game = await scene({
    features: [ziplines(), carry(), swings()],
    clients: 2,
    link: FAR,
    seed,
    level,
    spawn: (index) => index === 1 ? start : { x: 20 + 2 * index, y: 0, z: 0 },
  });
  const [player] = game.clients, pawn = player.pawns.own;

  let frame = 0;
  const correctedOn = [], watchers = [];
  player.pawns.on("corrected", () => correctedOn.push(frame));

  function run(seconds) {
    for (let left = Math.round(seconds * 60); left > 0; left--) {
      game.run(1 / 60);
      frame++;
      for (const watch of watchers) watch();
    }
  }

  return {
    game,
    player,
    pawn,
    run,
    /** Calls `watch` after every frame. */
    watch: (watch) => watchers.push(watch),
    corrections: () => correctedOn.length,

    runUntil(what, isDone) {
      for (const start = frame; !isDone(); run(1 / 60)) {
        if (frame - start > 600) {
          throw new Error(`With seed ${seed}, the script never came to ${what}.`);
        }
      }
    },

    /** Makes a request that must be accepted. Counts corrections until 1 s after its result. */
    ask(request) {
      const pressedOn = frame;
      let result;
      const stop = player.requests.on("result", (given) => result = given);
      request();
      this.runUntil("a result", () => result);
      stop();
      if (!result.accepted) {
        throw new Error(`With seed ${seed}, ${result.verb} was refused: ${result.reason}.`);
      }

      run(1);
      return correctedOn.filter((on) => on >= pressedOn).length;
    },

    [Symbol.dispose]: () => game.close(),
  };
}
