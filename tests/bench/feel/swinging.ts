// A client swings off a platform on a rope, lands, and grapples a beam. Every correction from the
// press until a second after letting go is counted.

import { at, box } from "../../scene.ts";
import { scriptedClient } from "./player.ts";

function level(physics) {
  physics.addStatic({ shape: box(3, 3, 4), position: at(0, 1.5, 2) });
  physics.addStatic({ shape: box(40, 1, 60), position: at(0, 14, -40) });
}

async function play(seed) {
  using script = await scriptedClient(seed, at(0, 3, 2), level);
  const { game, player, pawn } = script;
  const rope = game.host.ropes.spawn({
    preset: "swing",
    from: at(0, 11, -2),
    to: { free: at(0, 3, -2) },
  });
  script.run(2);

  function correctionsIn(start, reel) {
    const before = script.corrections();
    script.ask(start);
    for (const forward of [-1, 1, -1, 1]) {
      player.pawns.input({ move: { forward, right: 0.3 } });
      player.swings.input({ reel: forward > 0 ? reel : 0 });
      script.run(0.7);
    }
    if (!game.host.swings.swingOf(pawn)) {
      throw new Error(`With seed ${seed}, the swing ended early.`);
    }
    player.pawns.input({ move: {} });
    script.ask(() => player.swings.letGo());
    return script.corrections() - before;
  }

  player.pawns.input({ move: { forward: 1 } });
  script.runUntil("the rope", () => !player.swings.check.takeHold(rope));
  const swingCorrections = correctionsIn(() => player.swings.takeHold(rope), 0.5);

  script.run(2);
  player.pawns.input({ look: { yaw: 0, pitch: 0.6 } });
  script.run(0.1);
  return { swingCorrections, grappleCorrections: correctionsIn(() => player.swings.grapple(), 1) };
}

export async function measureSwinging(seeds) {
  const runs = [];
  for (const seed of seeds) runs.push(await play(seed));
  return {
    swingCorrections: Math.max(...runs.map((run) => run.swingCorrections)),
    grappleCorrections: Math.max(...runs.map((run) => run.grappleCorrections)),
  };
}
