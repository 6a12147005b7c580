// What the tests of predicted islands share.

import { prediction } from "../../../mod.ts";
import { at, distance, FAR, scene } from "../../scene.ts";

/** A host and clients with prediction(). The first client stands at the origin, and the rest far off. */
export async function yard(
  { features = [], clients = 1, link = FAR, places = [at()], settings, ...more } = {},
) {
  const game = await scene({
    features: [prediction(settings), ...features],
    clients,
    link,
    spawn: (index) => places[index - 1] ?? at(30 + 2 * index),
    ...more,
  });
  const [player] = game.clients, corrections = [];
  player.prediction.on("corrected", ({ distance }) => corrections.push(distance));
  player.pawns.on("corrected", ({ distance }) => corrections.push(distance));
  return Object.assign(game, { player, corrections });
}

/** Runs until each room has seen a body move 3 cm, for 2 s at most. Gives the frames that each took. */
export function framesToMove(game, body, rooms) {
  const starts = rooms.map((room) => room.bodies.pose(body).position),
    frames = rooms.map(() => Infinity);
  for (let frame = 1; frame <= 120 && frames.includes(Infinity); frame++) {
    game.run(1 / 60);
    rooms.forEach((room, i) => {
      if (distance(room.bodies.pose(body).position, starts[i]) > 0.03) {
        frames[i] = Math.min(frames[i], frame);
      }
    });
  }
  return frames;
}

/** The most that any peer's drawing of a body differs from the host's. */
export function disagreement(game, bodies) {
  const rooms = game.rooms.filter((room) => room.status === "playing"),
    host = rooms.find((room) => room.isHost);
  return Math.max(
    ...bodies.flatMap((body) =>
      rooms.map((room) =>
        distance(room.bodies.pose(body).position, host.bodies.pose(body).position)
      )
    ),
  );
}

/** Watches a body as a room draws it. `worst` is the greatest change of its step from frame to frame. */
export function watchJerk(room, body) {
  const watch = { worst: 0, places: [] };
  return Object.assign(watch, {
    note() {
      const [a, b, c] = watch.places = [...watch.places.slice(-2), room.bodies.pose(body).position];
      if (c) {
        watch.worst = Math.max(
          watch.worst,
          Math.hypot(a.x - 2 * b.x + c.x, a.y - 2 * b.y + c.y, a.z - 2 * b.z + c.z),
        );
      }
    },
  });
}
