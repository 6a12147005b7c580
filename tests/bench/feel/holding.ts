// Two clients carry a 60 kg sofa round the corner of a corridor, at 150 ms unless another link is given.

import { carry, prediction } from "../../../mod.ts";
import { seededRandom } from "../../../common/mod.ts";
import { at, box, FAR, scene } from "../../scene.ts";
import { packets, percentile } from "./pushing.ts";

/** The corridor is 3 m wide. It runs along -z to the origin, and then along +x. */
function corridor(physics) {
  physics.addStatic({ shape: box(1, 3, 20), position: at(-2, 1.5, 8) });
  physics.addStatic({ shape: box(20, 3, 1), position: at(8, 1.5, -2) });
  physics.addStatic({ shape: box(16, 3, 16), position: at(9.5, 1.5, 9.5) });
}

/**
 * For each packet that either carrier gets from the grab until they have stopped: how far that
 * corrected its pawn, and the sofa. The larger counts. Each faces the other, as its own screen has it.
 */
export async function holdCorrections(seed, link = FAR) {
  const presets = { sofa: { hold: "spring", strength: 400, holders: 2, weight: "heavy" } };
  using game = await scene({
    features: [prediction(), carry({ presets }), packets()],
    clients: 2,
    link,
    seed,
    level: corridor,
    spawn: (index) => [at(-20), at(0, 0, 5), at(0, 0, 9)][index],
  });
  const random = seededRandom(seed), shape = box(0.8, 0.7, 2);
  const sofa = game.host.carry.spawn({ preset: "sofa", shape, mass: 60, position: at(0, 0.35, 7) });
  game.run(1.5);

  const corrections = [];
  const carriers = game.clients.map((room, index) => {
    const carrier = {
      room,
      partner: game.clients[1 - index].pawns.own,
      point: at(0, 0.3, index === 0 ? -1 : 1),
      route: [at(0.4 * random() - 0.2, 0, 0.4 * random() - 0.2), at(index === 0 ? 9 : 5)],
      setsOff: 1.5 + 0.2 * random(),
      worst: 0,
      seen: room.packets.count,
    };
    const note = (distance) => carrier.worst = Math.max(carrier.worst, distance);
    room.pawns.on("corrected", ({ distance }) => note(distance));
    room.prediction.on("corrected", ({ body, distance }) => body === sofa && note(distance));
    return carrier;
  });

  let frame = 0;
  game.run(7.5, () => {
    const time = frame++ / 60;
    for (const carrier of carriers) {
      const { room, partner, route, point, setsOff } = carrier;
      const own = room.pawns.view(room.pawns.own).position,
        other = room.pawns.view(partner).position;
      const yaw = Math.atan2(own.x - other.x, own.z - other.z);
      // They look down at the sofa, and then raise their eyes to lift it.
      const pitch = -0.75 + 0.75 * Math.min(1, Math.max(0, time - 0.5) / 0.7);

      if (route[0] && Math.hypot(route[0].x - own.x, route[0].z - own.z) < 0.3) route.shift();
      const turn = route[0] && Math.atan2(own.x - route[0].x, own.z - route[0].z) - yaw;
      const move = route[0] && time > setsOff
        ? { forward: Math.cos(turn), right: -Math.sin(turn) }
        : {};
      room.pawns.input({ move, look: { yaw, pitch } });
      if (frame === 2) room.carry.grab(sofa, { point });

      if (carrier.seen === (carrier.seen = room.packets.count)) continue;
      corrections.push(carrier.worst);
      carrier.worst = 0;
    }
  });

  const { x, y } = game.host.bodies.pose(sofa).position;
  if (game.host.carry.holdersOf(sofa).length < 2 || x < 6 || y < 0.5) {
    throw new Error(`With seed ${seed}, the sofa was not carried round the corner.`);
  }
  return corrections;
}

async function worstCorrectionCm(seeds, link) {
  let worst = 0;
  for (const seed of seeds) {
    worst = Math.max(worst, 100 * percentile(await holdCorrections(seed, link), 0.95));
  }
  return worst;
}

export async function measureHolding(seeds) {
  return {
    sharedHoldCorrectionCm: await worstCorrectionCm(seeds, FAR),
    sharedHoldCorrectionCmAt300: await worstCorrectionCm(seeds, { ...FAR, roundTrip: 0.3 }),
  };
}
