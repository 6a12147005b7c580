// What the tests of a pawn's mass share.

import { bodies, defineFeature } from "../../mod.ts";
import { at, box, FAR, scene } from "../scene.ts";

export const sphere = (radius) => ({ kind: "sphere", radius });
export const feet = (room, pawn) => room.pawns.view(pawn).position;
export const along = (from, way, by = 1) =>
  at(from.x + way.x * by, from.y + way.y * by, from.z + way.z * by);
export const dot = (a, b) => a.x * b.x + a.y * b.y + a.z * b.z;
export const heading = (yaw) => at(-Math.sin(yaw), 0, -Math.cos(yaw));
export const turn = (yaw) => ({ x: 0, y: Math.sin(yaw / 2), z: 0, w: Math.cos(yaw / 2) });

/** Each is `size` metres across when seen from above. */
export const SHAPES = [
  (size) => sphere(size / 2),
  (size) => box(size),
  (size) => ({ kind: "cylinder", radius: size / 2, height: size }),
  (size) => ({ kind: "capsule", radius: size / 2, height: 1.3 * size }),
];

export const SIDES = ["the host's player", "a remote player", "a pawn without a player"];

/** Runs one test body for each kind of controller. */
export function testEachSide(name, body) {
  SIDES.forEach((side, index) => Deno.test(`${name} (${side})`, () => body(index)));
}

/**
 * A host and two clients at 150 ms. `game.fresh(options)` clears the world and gives that side a new
 * pawn, `game.steer(input)` moves it, and `game.each(hook)` runs `hook` after each of the host's ticks.
 */
export async function arena(side, { features, ...options }) {
  let hook;
  const watch = defineFeature({
    name: "watch",
    version: 1,
    needs: [bodies()],
    setup: (net) => net.step("finish", { host: () => hook?.() }),
  });
  const game = await scene({
    features: [...features, watch],
    link: FAR,
    clients: 2,
    spawn: null,
    ...options,
  });
  const { host } = game, owner = [host, game.clients[0]][side];

  const heard = game.rooms.map((room) => {
    const events = [];
    for (const name of ["struck", "crushed"]) {
      room.pawns.on(name, (event) => events.push({ name, ...event }));
    }
    return events;
  });

  return Object.assign(game, {
    owner,
    heard,
    watcher: game.clients[1],
    each: (next) => hook = next,
    truth: (pawn = game.pawn) => host.pawns.seam.read(pawn).motion,
    corrections: () => owner?.pawns.stats().corrections ?? 0,
    steer: (input) => owner ? owner.pawns.input(input) : host.pawns.drive(game.pawn, input),
    fresh(spawn) {
      hook = undefined;
      owner?.pawns.input({ move: {}, jump: false, sprint: false, crouch: false });
      game.run(0.3);
      for (const rope of [...host.ropes?.ids() ?? []]) host.ropes.remove(rope);
      for (const body of [...host.bodies.ids()]) host.bodies.remove(body);
      for (const pawn of [...host.pawns.ids()]) host.pawns.remove(pawn);
      game.pawn = host.pawns.spawn({ player: owner?.player, position: at(), yaw: 0, ...spawn });
      game.run(0.6);
      for (const events of heard) events.length = 0;
      return game.pawn;
    },
  });
}
