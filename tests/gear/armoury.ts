// Definitions and a scene that the gear tests share.

import { gear, standardGear } from "../../mod.ts";
import { FAR, scene } from "../scene.ts";

const AHEAD = { x: 0, y: 0, z: -0.3 };

/** A level cut from right to left, during the move's first `to` seconds. */
export const arc = (duration, from, to) => ({
  duration,
  blade: [{ at: from, hilt: AHEAD, yaw: -1.2 }, { at: to, hilt: AHEAD, yaw: 1.2 }],
  active: { from, to },
});

export const single = (move, more) => ({
  modes: { only: { openers: { go: "only" }, moves: { only: move } } },
  ...more,
});

export const DEFINITIONS = {
  tools: {
    ...standardGear.tools,
    "nailgun": {
      stats: { charges: 5, interval: 0.2, damage: 10 },
      sockets: { magazine: { takes: "magazine" } },
      tags: {
        firing: { repeats: true },
        reloading: { blocks: true, seconds: 1, refills: true },
        rapid: { group: "fire-mode", multiply: { interval: 0.5 } },
        heavy: { group: "fire-mode", add: { damage: 5 } },
      },
    },
    "relic": { acquirable: false },
  },
  parts: { ...standardGear.parts, drum: { kind: "magazine", add: { charges: 5 } } },
  movesets: {
    ...standardGear.movesets,
    fists: {
      buffer: 0.2,
      modes: {
        boxing: {
          openers: { light: "jab" },
          moves: {
            jab: {
              duration: 1,
              combo: { from: 0.5, to: 0.7 },
              next: { light: "cross", heavy: "hook" },
              effects: [
                { name: "damage", at: 0.2, scope: "host" },
                { name: "sound", at: 0.2 },
                { name: "shake", at: 0.2, scope: "owner" },
              ],
            },
            cross: { duration: 0.5 },
            hook: { duration: 0.5 },
          },
        },
        guard: { openers: { light: "parry" }, moves: { parry: { duration: 0.5 } } },
      },
    },
    flick: single(arc(0.2, 0.101, 0.105)),
    blink: single(arc(0.001, 0, 0.001)),
    lance: single({
      duration: 3,
      blade: [{ at: 0, hilt: AHEAD }, { at: 3, hilt: AHEAD }],
      active: { from: 0, to: 3 },
    }),
  },
};

/** A host and two clients at 150 ms, whose pawns stand 10 m apart. */
export function armoury({ settings, features = [], ...options } = {}) {
  return scene({
    features: [gear({ ...DEFINITIONS, ...settings }), ...features],
    clients: 2,
    link: FAR,
    spawn: (index) => ({ x: 10 * index, y: 0, z: 0 }),
    ...options,
  });
}

/** Collects a room's gear events, each as its name and what `tell` makes of it. */
export function listen(room, tellers) {
  const heard = [];
  for (const [name, tell] of Object.entries(tellers)) {
    room.gear.on(name, (event) => heard.push(`${name} ${tell(event)}`));
  }
  return heard;
}

export async function outcome(game, ticket) {
  return (await game.settle(ticket.result)).reason ?? "accepted";
}

/** Has the host hand a player a tool, and waits until everyone knows. */
export function arm(game, room, build) {
  const pawn = room.pawns.own;
  game.host.gear.host.equip(pawn, game.host.gear.host.give(pawn, build));
  game.run(0.5);
  return pawn;
}
