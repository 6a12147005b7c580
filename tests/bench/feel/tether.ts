// Four players, chained by 3 m ropes over a far link, stand along the top of a cliff. One walks off,
// falls and is held. Its neighbours then back away, and haul it up again.

import { hauling } from "../../../mod.ts";
import { seededRandom } from "../../../common/mod.ts";
import { at, box, FAR, scene } from "../../scene.ts";

const SEEDS = 17;
const ROPE_LENGTH = 3;
/** The cliff's top is at this height, and its edge runs along x = 0. */
const TOP = 12;
const EAST = -Math.PI / 2;

/** One fall. Seeds take turns at who falls, the host's player included, and vary where all stand. */
export async function playFall(seed) {
  const random = seededRandom(seed), between = (min, max) => min + (max - min) * random();
  const spacing = between(1.2, 2.2);
  const places = [0, 1, 2, 3].map((index) => at(-between(0.7, 1.5), TOP, index * spacing));

  using game = await scene({
    features: [hauling()],
    clients: 3,
    link: FAR,
    seed,
    level: (physics) => physics.addStatic({ shape: box(20, TOP, 40), position: at(-10, TOP / 2) }),
    spawn: (index) => places[index],
  });
  const { host, rooms } = game, pawns = rooms.map((room) => host.pawns.of(room.player));
  const ropes = pawns.slice(1).map((pawn, index) =>
    host.ropes.spawn({ from: { pawn: pawns[index] }, to: { pawn }, length: ROPE_LENGTH })
  );
  game.run(0.5);

  const corrections = [];
  for (const room of rooms) {
    room.pawns.on("corrected", ({ distance }) => corrections.push(distance));
  }

  const falls = seed % 4, waistOf = (pawn) => host.pawns.seam.read(pawn).socket("waist");
  let stretch = 0, lowest = TOP;
  function watch() {
    lowest = Math.min(lowest, host.pawns.view(pawns[falls]).position.y);
    ropes.forEach((_, index) => {
      const taut = lengthOverEdge(waistOf(pawns[index]), waistOf(pawns[index + 1]));
      stretch = Math.max(stretch, taut / ROPE_LENGTH - 1);
    });
  }

  rooms[falls].pawns.input({
    look: { yaw: EAST + between(-0.3, 0.3), pitch: 0 },
    move: { forward: 1 },
  });
  game.run(0.7, watch);
  rooms[falls].pawns.input({ move: {} });
  game.run(1.8, watch);
  const wasHeld = host.hauling.strainOn(pawns[falls]) === "hanging";

  for (const room of [rooms[falls - 1], rooms[falls + 1]]) {
    room?.pawns.input({ look: { yaw: EAST, pitch: 0 }, move: { forward: -1 } });
  }
  game.run(1, watch);
  return { corrections, stretch, wasHeld, fell: TOP - lowest };
}

/** The shortest way between two points that stays out of the cliff, from its geometry alone. */
export function lengthOverEdge(a, b) {
  const [inner, outer] = a.x < b.x ? [a, b] : [b, a];
  const heightAtEdge = inner.y + (outer.y - inner.y) * -inner.x / (outer.x - inner.x);
  if (inner.x >= 0 || outer.x <= 0 || heightAtEdge >= TOP) {
    return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
  }

  // Unfolded about the edge, the way is straight.
  const toEdge = ({ x, y }) => Math.hypot(x, y - TOP);
  return Math.hypot(toEdge(a) + toEdge(b), a.z - b.z);
}

export async function measureTether(seed, seeds = SEEDS) {
  const corrections = [];
  let stretch = 0;
  for (let index = 0; index < seeds; index++) {
    const fall = await playFall(seed + index);
    if (!fall.wasHeld || fall.fell < 1) {
      throw new Error(`With seed ${seed + index}, nobody fell and was held.`);
    }
    corrections.push(...fall.corrections);
    stretch = Math.max(stretch, fall.stretch);
  }

  corrections.sort((a, b) => a - b);
  return {
    tetherCorrectionCm: 100 * (corrections[Math.ceil(0.95 * corrections.length) - 1] ?? 0),
    tetherStretchPercent: 100 * stretch,
  };
}
