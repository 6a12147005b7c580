// A client with prediction() pushes a crate among others, at 150 ms unless another link is given.

import { defineFeature, pawns, prediction } from "../../../mod.ts";
import { seededRandom } from "../../../common/mod.ts";
import { at, box, distance, FAR, scene } from "../../scene.ts";

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? 0;

/** Counts the packets that a client has had, as `room.packets.count`. */
export const packets = () =>
  defineFeature({
    name: "packets",
    version: 1,
    setup(net) {
      const counter = { count: 0 };
      net.hook("received", () => counter.count++);
      return counter;
    },
  });

/** The frames from a player's setting off until that player sees the crate move. */
async function framesToMove(seed, link, engine, choose) {
  using game = await scene({
    features: [prediction()],
    clients: 1,
    link,
    seed,
    engine,
    spawn: () => at(),
  });
  const room = choose(game), idle = game.rooms.find((other) => other !== room);
  game.host.pawns.teleport(game.host.pawns.of(idle.player), at(20));
  const crate = game.host.bodies.spawn({ shape: box(0.8), mass: 20, position: at(0, 0.4, -1.5) });
  game.run(3);

  const { position } = room.bodies.pose(crate);
  room.pawns.input({ move: { forward: 1 } });
  let frames = 0;
  while (distance(room.bodies.pose(crate).position, position) < 0.02 && ++frames < 300) {
    game.run(1 / 60);
  }
  return frames;
}

/**
 * For each packet while a client pushes a crate through seven others, and steers it: how far that
 * corrected its pawn, and the crate. The larger counts.
 */
export async function pushCorrections(seed, link = FAR, engine = undefined) {
  const spawn = (index) => at(index === 1 ? 0 : 20);
  using game = await scene({
    features: [prediction(), packets()],
    clients: 1,
    link,
    seed,
    engine,
    spawn,
  });
  const [player] = game.clients, random = seededRandom(seed);
  const [crate] = Array.from({ length: 8 }, (_, i) => {
    const position = at(i === 0 ? 0 : 3 * random() - 1.5, 0.4, -1.5 - 1.6 * i);
    return game.host.bodies.spawn({ shape: box(0.8), mass: 20, position });
  });
  game.run(3);

  let worst = 0, seen = player.packets.count, time = 0;
  const corrections = [], note = (distance) => worst = Math.max(worst, distance);
  player.pawns.on("corrected", ({ distance }) => note(distance));
  player.prediction.on("corrected", ({ body, distance }) => body === crate && note(distance));

  game.run(8, () => {
    const from = player.pawns.view(player.pawns.own).position,
      to = player.bodies.pose(crate).position;
    const yaw = Math.atan2(from.x - to.x, from.z - to.z), isResting = (time += 1 / 60) % 3 > 2.5;
    player.pawns.input({ move: { forward: isResting ? 0 : 1 }, look: { yaw, pitch: 0 } });

    if (seen === (seen = player.packets.count)) return;
    corrections.push(worst);
    worst = 0;
  });
  return corrections;
}

export async function measurePushing(seeds, link = FAR, engine = undefined) {
  let pushResponseTicks = -Infinity, pushCorrectionCm = 0;
  for (const seed of seeds) {
    const remote = await framesToMove(seed, link, engine, (game) => game.clients[0]);
    const local = await framesToMove(seed, link, engine, (game) => game.host);
    pushResponseTicks = Math.max(pushResponseTicks, remote - local);
    pushCorrectionCm = Math.max(
      pushCorrectionCm,
      100 * percentile(await pushCorrections(seed, link, engine), 0.95),
    );
  }
  return { pushResponseTicks, pushCorrectionCm };
}

/** In ms: what a frame costs a client that pushes a row of eight crates, over one without prediction(). */
export async function measureIslandCost(seed) {
  async function frameMs(features) {
    using game = await scene({
      features,
      clients: 1,
      link: FAR,
      seed,
      spawn: (index) => at(index === 1 ? 0 : 20),
    });
    const [player] = game.clients, { update } = player;
    const spawn = (shape, position) =>
      game.host.bodies.spawn({ shape, position, mass: 3, friction: 0.3 });
    spawn(box(4, 0.6, 0.4), at(0, 0.3, -1));
    for (let i = -3; i <= 3; i++) spawn(box(0.5), at(0.55 * i, 0.25, -1.5));
    game.run(3);
    player.pawns.input({ move: { forward: 0.5 } });
    game.run(2);

    let spent = 0;
    player.update = (now) => {
      const began = performance.now();
      update.call(player, now);
      spent += performance.now() - began;
    };
    game.run(5);
    if (player.prediction && player.prediction.ids().length !== 8) {
      throw new Error("The island has lost a crate.");
    }
    return spent / 300;
  }
  return await frameMs([prediction()]) - await frameMs([pawns()]);
}
