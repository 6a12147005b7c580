// A game with no physics, written against the public seam alone: scores, chat and moving dots.

import { defineFeature, field, hostRoom, joinRoom } from "../../../mod.ts";
import { createTestGame } from "../../../net/testing/mod.ts";
import { distance } from "../../scene.ts";
import { Dice } from "../../soak/dice.ts";

export const board = () =>
  defineFeature({
    name: "board",
    version: 1,
    setup(net) {
      const text = field.text(2000), points = field.integer();
      const scores = net.table("scores", { row: { name: text, points } });
      const hands = net.table("hands", {
        row: { player: field.id(), card: text },
        audience: (_, row) => row.player,
      });
      const deck = net.table("deck", { row: { card: text }, audience: "host" });
      const said = net.event("said", { text }), rang = net.event("rang", { times: points });

      const dots = net.table("dots", { row: {} });
      const spot = field.vector({ step: 1 / 256 });
      const spots = net.stream("spots", {
        of: dots,
        value: spot,
        distance: (id, from) => distance(spots.sample(id).value, from),
      });
      const gauges = net.stream("gauges", { of: dots, value: field.float() });
      const pointers = net.stream("pointers", { of: hands, value: spot });
      net.viewpoint(() => ({ x: 0, y: 0, z: 0 }));

      const score = net.request("score", {
        args: { points },
        reasons: ["greedy"],
        check: (_, args) => args.points > 100 ? "greedy" : undefined,
        effect({ player }, args) {
          scores.set(player, { name: "", points: (scores.get(player)?.points ?? 0) + args.points });
        },
      });
      return { scores, hands, deck, said, rang, dots, spots, gauges, pointers, score };
    },
  });

/** A host and its clients, with `game.errors` and `game.warnings`. Errors left there throw at the end. */
export async function lobby({ room = {}, host = {}, ...harness } = {}) {
  const errors = [], warnings = [];
  const logger = {
    warn: (message) => warnings.push(message),
    error: (message, cause) => errors.push(new Error(message, { cause })),
  };
  const setup = { game: "lobby@1", features: [board()], logger, ...room };
  const game = await createTestGame({
    ...harness,
    open: ({ transport, code }) =>
      code ? joinRoom({ ...setup, transport, code }) : hostRoom({ ...setup, ...host, transport }),
  });

  const { close } = game;
  /** Begins a join, which goes on as the game runs. */
  const startJoin = (options, peer = game.network.peer()) =>
    joinRoom({ ...setup, code: game.host.code, transport: peer, ...options });

  return Object.assign(game, {
    startJoin,
    errors,
    warnings,
    /** Joins with other options than the rest. Its clock runs it, so it needs no frames. */
    joinWith(options, peer) {
      return game.settle(startJoin(options, peer));
    },
    close() {
      close();
      if (errors.length > 0) throw errors[0];
    },
  });
}

/** A test that runs `body` with each seed from 1 to `count`. */
export function testSeeds(name, count, body) {
  Deno.test(name, async () => {
    for (let seed = 1; seed <= count; seed++) {
      await body(new Dice(seed), seed).catch((cause) => {
        throw new Error(`With seed ${seed}.`, { cause });
      });
    }
  });
}

/** Runs until `isDone`, and returns the virtual seconds that it took. */
export function until(game, isDone, limit = 60) {
  const start = game.network.now;
  while (!isDone()) {
    if (game.network.now - start > limit * 1000) throw new Error(`Still waiting for ${isDone}`);
    game.run(1 / 60);
  }
  return (game.network.now - start) / 1000;
}

/** What `pick` makes of each event of this name. */
export function collect(source, name, pick = (event) => event) {
  const heard = [];
  source.on(name, (event) => heard.push(pick(event)));
  return heard;
}

export const statuses = (room) => room.players.list().map(({ status }) => status);

/** A link with every fault at once. */
export const ROUGH = {
  roundTrip: 0.15,
  jitter: 0.03,
  loss: 0.1,
  burst: 2,
  duplicate: 0.05,
  reorder: 0.05,
};
