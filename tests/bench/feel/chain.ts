// Two clients on 2 m of rope. First they sprint side by side. Then each turns or stops at random
// every 1.5 s.

import { defineFeature, hauling } from "../../../mod.ts";
import { seededRandom } from "../../../common/mod.ts";
import { at, distance, FAR, scene } from "../../scene.ts";

const SPRINT_SPEED = 7;
const ROPE_LENGTH = 2;
/** How many times the two choose afresh, and how often a choice is to stop. */
const TURNS = 14, STOPPING = 0.25;

/**
 * Players a metre apart along x, each tied to the next. `players` has a round trip in seconds for
 * each remote one, and `"host"` for the host's own. `game.packets()` counts what clients have heard.
 */
export async function chainScene(
  { seed, players: trips, length, options, features = [], pawn = () => ({}), ...rest },
) {
  let packets = 0;
  const counter = defineFeature({
    name: "packets",
    version: 1,
    setup: (net) => void net.hook("received", () => packets++),
  });
  const game = await scene({
    features: [hauling(options), counter, ...features],
    clients: 0,
    seed,
    spawn: null,
    ...rest,
  });

  const { host } = game, players = [];
  for (const trip of trips) {
    const link = { ...FAR, roundTrip: trip };
    players.push(trip === "host" ? host : await game.join(game.network.peer({ link })));
  }
  const gap = Math.min(1, length / 2);
  const pawns = players.map(({ player }, index) =>
    host.pawns.spawn({ player, position: at(index * gap), ...pawn(index) })
  );
  const ropes = pawns.slice(1).map((to, index) =>
    host.ropes.spawn({ from: { pawn: pawns[index] }, to: { pawn: to }, length })
  );
  game.run(1.5);
  return Object.assign(game, { players, pawns, ropes, length, seed, packets: () => packets });
}

/** By what share of its length the most stretched rope is stretched, between the pawns on the host. */
export function stretchOn(host, { pawns, length }) {
  const waists = pawns.map((pawn) => host.pawns.seam.positionAt(pawn, host.tick, "waist"));
  return Math.max(...waists.slice(1).map((waist, i) => distance(waist, waists[i]) / length - 1));
}

const points = new Float64Array(3 * 600);

/** The same along the line that a room draws, from one pawn's waist through the rope to the next. */
export function drawnStretchOn(room, { pawns, ropes, length }) {
  return Math.max(...ropes.map((rope, index) => {
    const line = Array.from(
      { length: room.ropes.points(rope, points) },
      (_, i) => at(points[3 * i], points[3 * i + 1], points[3 * i + 2]),
    );
    line.unshift(room.pawns.socket(pawns[index], "waist"));
    line.push(room.pawns.socket(pawns[index + 1], "waist"));
    return line.slice(1).reduce((sum, point, i) => sum + distance(point, line[i]), 0) / length - 1;
  }));
}

/** Has every player sprint off in a new direction, or stop. */
export function turnAtRandom({ players }, random) {
  for (const room of players) {
    room.pawns.input({
      look: { yaw: (2 * random() - 1) * Math.PI, pitch: 0 },
      move: { forward: random() < STOPPING ? 0 : 1 },
      sprint: true,
    });
  }
}

async function playChain(seed, roundTrip) {
  using game = await chainScene({
    seed,
    players: [roundTrip, roundTrip],
    length: ROPE_LENGTH,
  });
  const { host, players, pawns } = game, random = seededRandom(seed);
  let stretch = 0, drawn = 0;
  const watchScreens = () => {
    for (const room of game.rooms) drawn = Math.max(drawn, drawnStretchOn(room, game));
  };

  for (const room of players) room.pawns.input({ move: { forward: 1 }, sprint: true });
  game.run(1, watchScreens);
  const starts = pawns.map((pawn) => host.pawns.view(pawn).position.z);
  game.run(4, watchScreens);
  const speed = Math.min(...pawns.map((pawn, i) => starts[i] - host.pawns.view(pawn).position.z)) /
    4;

  const corrections = [], heardBefore = game.packets();
  for (const room of players) {
    room.pawns.on("corrected", ({ distance }) => corrections.push(distance));
  }
  for (let turn = 0; turn < TURNS; turn++) {
    turnAtRandom(game, random);
    game.run(1.5, () => {
      stretch = Math.max(stretch, stretchOn(host, game));
      watchScreens();
    });
  }

  // A packet that brought no correction counts as one of nothing.
  const worstHundredth = Math.floor(0.01 * (game.packets() - heardBefore));
  const correction = corrections.sort((a, b) => b - a)[worstHundredth] ?? 0;
  return { speed, correction, stretch, drawn };
}

export async function measureChain(seeds, roundTrip = FAR.roundTrip) {
  const runs = [];
  for (const seed of seeds) runs.push(await playChain(seed, roundTrip));
  const all = (key) => runs.map((run) => 100 * run[key]);
  return {
    chainSpeedPercent: Math.min(...all("speed")) / SPRINT_SPEED,
    chainCorrectionCm: Math.max(...all("correction")),
    chainStretchPercent: Math.max(...all("stretch")),
    chainDrawnStretchPercent: Math.max(...all("drawn")),
  };
}
