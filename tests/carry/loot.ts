// Scenes for holds by force. The preset `loot` takes up to four holders of 400 N each.

import { carry, prediction } from "../../mod.ts";
import { at, distance, scene } from "../scene.ts";

export const STRENGTH = 400;

export function lootScene({ loot, presets, features = [], ...options } = {}) {
  const preset = { hold: "spring", strength: STRENGTH, holders: 4, ...loot };
  return scene({
    features: [prediction(), carry({ presets: { loot: preset, ...presets } }), ...features],
    clients: 0,
    ...options,
  });
}

export const spawnLoot = (game, options) => game.host.carry.spawn({ preset: "loot", ...options });
export const placeOf = (room, body) => room.bodies.pose(body).position;
export const speedOf = (room, body) => distance(room.bodies.motion(body).linear, at());

/** The look that has a pawn facing a point. */
export function lookAt(room, pawn, { x, y, z }) {
  const { eye } = room.pawns.view(pawn);
  return {
    yaw: Math.atan2(eye.x - x, eye.z - z),
    pitch: Math.atan2(y - eye.y, Math.hypot(x - eye.x, z - eye.z)),
  };
}

export const face = (room, point) =>
  room.pawns.input({ look: lookAt(room, room.pawns.own, point) });

/** A pawn without a player, facing a point from the next tick on. */
export function porter({ host }, position, facing) {
  const pawn = host.pawns.spawn({ position });
  host.pawns.drive(pawn, { look: lookAt(host, pawn, facing) });
  return pawn;
}

/** A request's reason, or "accepted". */
export const outcome = async (game, ticket) =>
  (await game.settle(ticket.result)).reason ?? "accepted";

/** A box, a ball, a drum or a dumb-bell. Each holds the ball of radius `size / 2` about its origin. */
export function anyShape(random, size) {
  const cube = { kind: "box", size: at(size, size, size) };
  const ball = { kind: "sphere", radius: size / 2 };
  const ends = [-1, 1].map((side) => ({ shape: ball, position: at(0.4 * side * size) }));
  return [
    { kind: "box", size: at(size * (1 + random()), size, size * (1 + random())) },
    ball,
    { kind: "cylinder", radius: size / 2, height: size },
    { kind: "compound", children: [{ shape: cube }, ...ends] },
  ][Math.floor(4 * random())];
}
