// The scene that most tests start from: peers on the test network, each with its own physics world,
// on a floor whose top is at y = 0.

import assert from "node:assert/strict";
import { hostRoom, joinRoom } from "../mod.ts";
import { createTestGame } from "../net/testing/mod.ts";
import { createPhysics } from "./physics/engines.ts";

/** 150 ms round trip, 20 ms jitter and 2% loss. */
export const FAR = { roundTrip: 0.15, jitter: 0.02, loss: 0.02 };

export const at = (x = 0, y = 0, z = 0) => ({ x, y, z });
export const box = (x, y = x, z = x) => ({ kind: "box", size: at(x, y, z) });
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

export function assertNear(actual, expected, tolerance) {
  const error = typeof expected === "number"
    ? Math.abs(actual - expected)
    : distance(actual, expected);
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  assert.ok(
    error <= tolerance,
    `${got} is ${error} from ${wanted}; at most ${tolerance} is allowed`,
  );
}

/**
 * A host and its clients. `level(physics)` adds to the floor. `spawn(index)` says where each player's
 * pawn stands, or gives its options; `spawn: null` leaves players without pawns. `room` holds further
 * room options, and `engine` makes each world. Errors that the kit catches are thrown when the game is disposed, unless a test takes
 * them out of `game.errors`.
 */
export async function scene(
  {
    features,
    level,
    floor = true,
    spawn = (index) => at(2 * index, 0, 0),
    room = {},
    engine = createPhysics,
    ...harness
  },
) {
  const errors = [], warnings = [];
  const logger = {
    warn: (message) => warnings.push(message),
    error: (message, cause) => errors.push(new Error(message, { cause })),
  };

  const game = await createTestGame({
    ...harness,
    async load() {
      const physics = await engine();
      if (floor) physics.addStatic({ shape: box(400, 1, 400), position: at(0, -0.5, 0) });
      level?.(physics);
      return physics;
    },
    unload: (physics) => physics.dispose(),
    open({ transport, code }, physics) {
      const setup = {
        game: "test@1",
        features,
        physics,
        transport,
        logger,
        maxPlayers: 32,
        ...room,
      };
      return code ? joinRoom({ ...setup, code }) : hostRoom(setup);
    },
  });

  /** Gives a room's player a pawn, through whichever room hosts. */
  function place(room, index) {
    const host = game.rooms.findLast((other) => other.isHost && other.status === "playing");
    if (!spawn || !host.pawns || host.pawns.of(room.player) !== null) return;
    const where = spawn(index);
    host.pawns.spawn({ player: room.player, ..."position" in where ? where : { position: where } });
  }

  game.rooms.forEach(place);
  game.run(1);

  const { join, close } = game;
  return Object.assign(game, {
    errors,
    warnings,
    async join(peer) {
      const room = await join(peer);
      place(room, game.rooms.length - 1);
      return room;
    },
    close() {
      close();
      if (errors.length > 0) throw errors[0];
    },
  });
}

/**
 * Collects events as lines such as `"dismounted: rope-cut"`. Names are `"namespace.event"`, or the
 * room's own.
 */
export function record(room, names) {
  const heard = [];
  for (const name of names) {
    const [event, namespace] = name.split(".").reverse();
    (namespace ? room[namespace] : room).on(event, (detail) => {
      heard.push(detail?.reason ? `${event}: ${detail.reason}` : event);
    });
  }
  return heard;
}

/** Runs one test body twice: for the host's own player, and for a remote one. */
export function testBothSides(name, body) {
  Deno.test(`${name} (the host's player)`, () => body((game) => game.host));
  Deno.test(`${name} (a remote player)`, () => body((game) => game.clients[0]));
}
