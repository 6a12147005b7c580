// What the seeded families of rigs share. Every beam lies along Z, through x = 0.

import { seededRandom } from "../../../common/mod.ts";
import { at, box } from "../../scene.ts";
import { ropeScene } from "../rope_scene.ts";

export const G = 9.81;

/** Too light to matter, and with nothing to slow its load. */
export const IDEAL = { massPerMetre: 0.005, damping: 0, drag: 0 };

const LYING = { x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 };

/** `RIG_SEEDS=200` runs each family over that many seeds. */
export async function forSeeds(count, story) {
  for (let seed = 1; seed <= Number(Deno.env.get("RIG_SEEDS") ?? count); seed++) {
    const random = seededRandom(7919 * seed);
    const dice = {
      seed,
      between: (least, most) => least + (most - least) * random(),
      /** Evenly over the orders of magnitude. */
      spread: (least, most) => least * (most / least) ** random(),
      pick: (list) => list[Math.floor(random() * list.length)],
    };
    try {
      await story(dice);
    } catch (error) {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    }
  }
}

function prism(radius, sides, turn) {
  return Array.from({ length: sides }, (_, side) => {
    const angle = turn + 2 * Math.PI * side / sides;
    return [-6, 6].map((z) => at(radius * Math.cos(angle), radius * Math.sin(angle), z));
  }).flat();
}

/** Each lies within `radius` of its axis. */
const BEAMS = [
  (radius) => ({ shape: { kind: "cylinder", radius, height: 12 }, rotation: LYING }),
  (radius) => ({ shape: box(1.4 * radius, 1.4 * radius, 12) }),
  (radius) => ({ shape: { kind: "capsule", radius, height: 12 }, rotation: LYING }),
  (radius) => ({ shape: { kind: "hull", points: prism(radius, 5, 0.3) } }),
  (radius) => {
    const points = prism(radius, 7, 0.1);
    const indices = points.flatMap((_, i) => [i, (i + 1) % 14, (i + 2) % 14]);
    return {
      shape: { kind: "mesh", positions: points.flatMap(({ x, y, z }) => [x, y, z]), indices },
    };
  },
  (radius) => ({
    shape: {
      kind: "compound",
      children: [-3, 3].map((z) => ({
        shape: box(1.4 * radius, 1.4 * radius, 6),
        position: at(0, 0, z),
      })),
    },
  }),
];

/** A beam 2 cm to 1 m thick and 3 to 40 m up. Its shape goes round with the seed. */
export function someBeam({ seed, spread }, height = spread(3, 40)) {
  const radius = spread(0.01, 0.5), clear = radius + 0.03;
  return {
    radius,
    height,
    piece: { ...BEAMS[seed % BEAMS.length](radius), position: at(0, height, 0) },
    over: [at(-clear, height + clear, 0), at(clear, height + clear, 0)],
  };
}

export function rigScene(pieces, preset = IDEAL, options = {}) {
  const level = (physics) => pieces.forEach((piece) => physics.addStatic(piece));
  return ropeScene({ clients: 0, spawn: null, presets: { rope: preset }, level, ...options });
}

export const placeOf = (room, body) => room.bodies.pose(body).position;

/** Changes a rope's length at a steady speed, calling `each` with the seconds so far. */
export function winch(game, rope, metres, speed, each, room = game.host) {
  const { length } = room.ropes.get(rope), ticks = Math.ceil(60 * Math.abs(metres) / speed);
  let tick = 0;
  game.run(ticks / 60, () => {
    each?.(tick / 60);
    room.ropes.setLength(rope, length - metres * Math.min(++tick / ticks, 1));
  });
}

/** The room that hosts now. */
export const hostOf = (game) =>
  game.rooms.findLast((room) => room.isHost && room.status === "playing");
