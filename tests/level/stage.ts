// A game whose levels are slabs at different heights, and whose loads the test finishes by hand.

import { levels } from "../../mod.ts";
import { at, box, FAR, scene } from "../scene.ts";

export const FLOORS = { meadow: 0, peak: 20 };

export function buildSlab(key, physics) {
  physics.addStatic({ shape: box(60, 1, 60), position: at(0, FLOORS[key] - 0.5, 0) });
  return { start: at(0, FLOORS[key], 0) };
}

/**
 * Loads finish at once, except on rooms given to `game.slow`, where they wait for `game.finish`.
 * Whoever hosts puts every pawn at the start, beside one crate.
 */
export async function stage({ features = [], timeout, ...rest } = {}) {
  const slow = new Set(), waiting = [], unloaded = [];
  let isAllSlow = false;

  function load(key, { physics, signal }) {
    const { engine } = physics;
    if (!isAllSlow && !slow.has(engine)) return buildSlab(key, physics);
    return new Promise((resolve, reject) =>
      waiting.push({ engine, key, physics, signal, resolve, reject })
    );
  }

  const game = await scene({
    features: [levels({ load, unload: (_, key) => unloaded.push(key), timeout }), ...features],
    floor: false,
    level: (physics) => physics.addStatic({ shape: box(20, 1, 20), position: at(100, -0.5, 0) }),
    spawn: (index) => at(100 + 2 * index, 0, 0),
    link: FAR,
    ...rest,
  });

  for (const room of game.rooms) {
    room.levels.on("populate", ({ content: { start } }) => {
      for (const pawn of room.pawns.ids()) room.pawns.teleport(pawn, start);
      room.bodies.spawn({ kind: "crate", shape: box(1), position: at(5, start.y + 0.5, 5) });
    });
  }

  return Object.assign(game, {
    unloaded,
    /** Without a room, it holds for every peer, newcomers too. */
    slow: (room) => room ? slow.add(room.physics.engine) : isAllSlow = true,
    loadsOn: (room) => waiting.filter(({ engine }) => engine === room.physics.engine),
    async finish(room, how = (load) => load.resolve(buildSlab(load.key, load.physics))) {
      how(game.loadsOn(room).at(-1));
      await game.settle(Promise.resolve());
      game.run(1);
    },
  });
}
