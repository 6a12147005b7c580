// A cliff to hang from, a beam to hoist over, and a line to send cargo down.

import { hauling } from "../../../mod.ts";
import { at, box, FAR, scene } from "../../scene.ts";

export { migrate, runUntil } from "../../zipline/scene.ts";

export const EAST = -Math.PI / 2, WEST = Math.PI / 2;
export const TOP = 12;

export const feetOf = (room, pawn) => room.pawns.view(pawn).position;
export const placeOf = (room, body) => room.bodies.pose(body).position;

export function walk(room, yaw, more) {
  room.pawns.input({ look: { yaw, pitch: 0 }, move: { forward: 1 }, ...more });
}

export function stand(room) {
  room.pawns.input({ move: {} });
}

export function lookAt(room, point) {
  const { eye } = room.pawns.view(room.pawns.own);
  const [x, y, z] = [point.x - eye.x, point.y - eye.y, point.z - eye.z];
  room.pawns.input({ look: { yaw: Math.atan2(-x, -z), pitch: Math.atan2(y, Math.hypot(x, z)) } });
}

/** A ticket's reason, or `"accepted"`. */
export async function verdict(game, ticket) {
  return (await game.settle(ticket.result)).reason ?? "accepted";
}

/** A game in which `side` picks the first of `game.players`, and `places` says where each stands. */
async function placed(side, places, { options, features = [], ...rest }) {
  const game = await scene({
    features: [hauling(options), ...features],
    clients: Math.max(1, places.length - 1),
    link: FAR,
    spawn: null,
    ...rest,
  });
  const first = side(game), players = [first, ...game.rooms.filter((room) => room !== first)];
  const pawns = places.map((place, index) =>
    game.host.pawns.spawn({
      player: players[index].player,
      ..."position" in place ? place : { position: place },
    })
  );
  game.run(0.6);
  return Object.assign(game, { players, pawns });
}

/** The cliff's edge runs along x = 0. Each pawn is tied to the next by 3 m of rope. */
export async function cliffScene(side, places, rest = {}) {
  const level = (physics) =>
    physics.addStatic({ shape: box(40, TOP, 40), position: at(-20, TOP / 2, 0) });
  const game = await placed(side, places, { level, ...rest }), { pawns } = game;
  const ropes = pawns.slice(1).map((pawn, index) =>
    game.host.ropes.spawn({ from: { pawn: pawns[index] }, to: { pawn }, length: 3 })
  );
  game.run(0.5);
  return Object.assign(game, { ropes });
}

/** Has the first player walk off the cliff, and waits until it hangs still. */
export function fallOff(game, seconds = 2.5) {
  walk(game.players[0], EAST);
  game.run(0.7);
  stand(game.players[0]);
  game.run(seconds);
}

/** A crate under a beam that is 4 m up, along z. Each rope goes from it, over the beam, to +x. */
export async function hoistScene(side, { mass, ropes = [0], places, ...rest }) {
  const level = (physics) => physics.addStatic({ shape: box(0.3, 0.3, 8), position: at(0, 4, 0) });
  const game = await placed(side, places ?? [at(3, 0, 0.3), at(2.5, 0, -0.6)], { level, ...rest });
  const { host } = game;
  const crate = host.bodies.spawn({ shape: box(0.8), mass, position: at(-0.2, 0.4, 0) });

  // Each is laid across the beam, and its ends are then brought down.
  const rigged = ropes.map((z) =>
    host.ropes.spawn({ from: { moving: at(-3.6, 4.3, z) }, to: { moving: at(4.6, 4.3, z) } })
  );
  for (let tick = 1; tick <= 60; tick++) {
    const turn = tick / 60 * Math.PI / 2;
    rigged.forEach((rope, index) => {
      const [left, right] = [turn, turn * 0.6], z = ropes[index];
      host.ropes.moveAnchor(
        rope,
        "from",
        at(-0.2 - 3.4 * Math.cos(left), 4.3 - 3.4 * Math.sin(left), z),
      );
      host.ropes.moveAnchor(
        rope,
        "to",
        at(0.2 + 4.2 * Math.cos(right), 4.3 - 4.2 * Math.sin(right), z),
      );
    });
    game.run(1 / 60);
  }
  rigged.forEach((rope, index) => {
    host.ropes.tie(rope, "from", { body: crate, point: at(0, 0.4, ropes[index]) });
  });
  game.run(0.5);
  for (const rope of rigged) host.ropes.untie(rope, "to");
  game.run(0.5);
  return Object.assign(game, { crate, ropes: rigged, rope: rigged[0] });
}

/** A 30 m zipline from 3.5 m up, over a floor that ends at x = 4, with a crate under its start. */
export async function lineScene(side, { to = at(30, -2, 0), ...rest } = {}) {
  const level = (physics) =>
    physics.addStatic({ shape: box(14, 1, 10), position: at(-3, -0.5, 0) });
  const game = await placed(side, [at(1, 0, 1.6)], { level, floor: false, ...rest });
  const line = game.host.ropes.spawn({ preset: "zipline", from: at(0, 3.5, 0), to });
  const crate = game.host.bodies.spawn({ shape: box(0.8), mass: 60, position: at(1.5, 0.4, 0) });
  game.run(0.6);
  return Object.assign(game, { line, crate });
}
