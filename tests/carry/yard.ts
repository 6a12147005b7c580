// A yard with one crate. Pawns stand 2 m apart along x, and face -z.

import { carry } from "../../mod.ts";
import { at, box, FAR, scene } from "../scene.ts";

/** A 0.6 m crate rests 1.5 m ahead of the pawn of the room that `side` picks. */
export async function yard(side, { settings, crate = {}, features = [], ...options } = {}) {
  const game = await scene({
    features: [carry(settings), ...features],
    clients: 2,
    link: FAR,
    ...options,
  });
  const player = side(game), pawn = player.pawns.own;
  const { x, z } = game.host.pawns.view(pawn).position;

  const spawn = (more) =>
    game.host.carry.spawn({ shape: box(0.6), position: at(x, 0.3, z - 1.5), ...more });
  const body = spawn(crate);
  game.run(3);

  return Object.assign(game, {
    player,
    pawn,
    x,
    spawn,
    crate: body,
    watcher: game.clients.at(-1),
    /** Gives a request's reason, or "accepted", once every peer has seen what it did. */
    async outcome(ticket) {
      const { reason } = await game.settle(ticket.result);
      game.run(0.5);
      return reason ?? "accepted";
    },
  });
}

export const remote = (game) => game.clients[0];
export const placeOf = (room, body) => room.bodies.pose(body).position;

/** Where a room draws a body on each frame of the next `seconds`, after where it draws it now. */
export function trace(game, room, body, seconds) {
  const places = [];
  game.run(seconds, () => places.push(placeOf(room, body)));
  return [...places, placeOf(room, body)];
}

/** How far each place is from the one before. */
export function strides(places) {
  return places.slice(1).map(({ x, y, z }, index) =>
    Math.hypot(x - places[index].x, y - places[index].y, z - places[index].z)
  );
}
