// A 40 m line that falls from 12 m to 8 m along +X, with every pawn on a tower under its high end.

import { defineFeature, field, pawns, ropes, ziplines } from "../../mod.ts";
import { at, box, scene } from "../scene.ts";

export const TOP = at(0, 12, 0), BOTTOM = at(40, 8, 0);

/** A tower whose top is at y = 9.5, and reaches from x = -3 to 3. */
export const tower = (physics) =>
  physics.addStatic({ shape: box(6, 9.5, 6), position: at(0, 4.75, 0) });

/** Movement code of a game's own: it falls to the floor. The `deaf` one ignores rides. */
export const ownMovement = () =>
  defineFeature({
    name: "movement",
    version: 1,
    needs: [pawns()],
    setup(_, { pawns }) {
      const fall = {
        accepts: () => false,
        follow: (_, target) => ({ ...target, y: Math.max(0, target.y) }),
        step(step) {
          const { position: p, velocity: v } = step.motion, { seconds } = step;
          const y = Math.max(0, p.y + v.y * seconds);
          const position = at(p.x + v.x * seconds, y, p.z + v.z * seconds);
          const isFlying = y > 0 && (v.x !== 0 || v.y !== 0);
          step.move({ position, velocity: isFlying ? at(v.x, v.y - 9.81 * seconds, v.z) : at() });
        },
      };
      const accepts = ({ kind }) => kind === "own";
      pawns.seam.bridge("own", { ...fall, accepts });
      pawns.seam.bridge("deaf", { ...fall, accepts, follow: (step) => step.motion.position });

      const load = pawns.seam.part("load", field.boolean(), { laden: (isLaden) => isLaden });
      return { load: (pawn) => pawns.seam.edit(pawn, (step) => step.set(load, true)) };
    },
  });

/** Spawn options for a pawn whose lowest point is at `feet`, by the kind of bridge. */
export const BRIDGES = {
  character: (feet) => ({ position: feet }),
  default: (feet) => ({
    position: { ...feet, y: feet.y + 0.31 },
    shape: { kind: "sphere", radius: 0.3 },
  }),
  own: (feet) => ({ position: feet, kind: "own", bridge: "own" }),
  deaf: (feet) => ({ position: feet, kind: "own", bridge: "deaf" }),
  none: (feet) => ({ position: feet, bridge: null }),
};

export async function ziplineScene(
  { preset = {}, line = {}, bridge = "character", feet = at(2, 9.5, 0), ...options } = {},
) {
  const game = await scene({
    features: [ropes(), ziplines({ presets: { zipline: preset } }), ownMovement()],
    level: tower,
    spawn: () => BRIDGES[bridge](feet),
    ...options,
  });
  const rope = game.host.ropes.spawn({ preset: "zipline", from: TOP, to: BOTTOM, ...line });
  game.run(0.5);
  return Object.assign(game, { line: rope });
}

export const RIDE_EVENTS = ["ziplines.mounted", "ziplines.dismounted"];
export const viewOf = (room, pawn = room.pawns.own) => room.pawns.view(pawn);
export const speedOf = ({ velocity: { x, y, z } }) => Math.hypot(x, y, z);

/** A request's reason, or `"accepted"`. */
export const outcome = async (game, ticket) =>
  (await game.settle(ticket.result)).reason ?? "accepted";

/** Runs until `isDone`, for at most `seconds`, and returns how long that took. */
export function runUntil(game, isDone, seconds = 20) {
  for (let frame = 0; frame < seconds * 60; frame++) {
    if (isDone()) return frame / 60;
    game.run(1 / 60);
  }
  throw new Error(`It did not happen within ${seconds} s.`);
}

/** Kills the host, and returns the room that takes over, once everyone plays again. */
export function migrate(game) {
  game.crash(game.host);
  runUntil(game, () => game.clients.some((room) => room.isHost));
  runUntil(game, () => game.clients.every((room) => room.status === "playing"));
  return game.clients.find((room) => room.isHost);
}
