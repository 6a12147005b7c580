import assert from "node:assert/strict";
import { defineFeature, field, pawns, targets } from "../../mod.ts";
import { FAR, scene, testBothSides } from "../scene.ts";

/** A game's own feature: each pawn has a purse, to which its player adds a coin at a time. */
const purses = defineFeature({
  name: "purses",
  version: 1,
  needs: [pawns(), targets()],
  setup(_, { pawns, targets }) {
    const coins = pawns.seam.trait("coins", field.integer({ min: 0, max: 100 }));
    const earn = targets.seam.verb("earn", {
      args: {},
      reasons: [],
      check: () => undefined,
      effect: (step) => coins.change(step, step.get(coins) + 1),
    });
    return { on: coins.on, of: coins.current, earn: () => earn.send({}) };
  },
});

const market = () => scene({ features: [purses], clients: 2, link: FAR });

function changesIn(room) {
  const heard = [];
  room.purses.on("changed", ({ previous, value }) => heard.push(`${previous} to ${value}`));
  return heard;
}

testBothSides("a trait changes for its owner at once, and everyone hears once", async (pick) => {
  using game = await market();
  const owner = pick(game), heard = game.rooms.map(changesIn);

  owner.purses.earn();
  game.run(2 / 60);
  assert.equal(owner.purses.of(owner.pawns.own), 1);
  game.run(1);

  assert.deepEqual(heard, [["0 to 1"], ["0 to 1"], ["0 to 1"]]);
});

Deno.test("a trait's change that the host refuses is taken back, for its owner alone", async () => {
  using game = await market();
  const heard = game.rooms.map(changesIn);
  game.host.requests.veto(() => true);

  game.clients[0].purses.earn();
  game.run(1);

  assert.deepEqual(heard, [[], ["0 to 1", "1 to 0"], []]);
});

Deno.test("a trait reaches a late joiner, outlives its host, and goes with its pawn", async () => {
  using game = await market();
  const [heir, owner] = game.clients, pawn = owner.pawns.own;
  owner.purses.earn();
  game.run(0.5);
  const heard = changesIn(await game.join());
  game.run(0.5);

  game.host.close();
  game.run(3);
  owner.purses.earn();
  game.run(1);
  heir.pawns.remove(pawn);
  game.run(1);

  assert.deepEqual(heard, ["0 to 1", "1 to 2", "2 to 0"]);
  assert.equal(owner.purses.of(pawn), 0);
});
