import assert from "node:assert/strict";
import { testBothSides } from "../scene.ts";
import { armoury, listen, outcome } from "./armoury.ts";

const step = (next) => ({
  duration: 0.8,
  combo: { from: 0.5, to: 0.7 },
  next: next ? { go: next } : {},
});
const chain = (last) => ({
  openers: { go: "first" },
  moves: { first: step("second"), second: step(last), [last]: step() },
});

async function dojo(side, keepsCombo) {
  const other = { openers: { go: "shove" }, moves: { shove: step() } };
  const movesets = {
    sword: { keepsCombo, buffer: 0.5, modes: { high: chain("chop"), low: chain("sweep"), other } },
    axe: { keepsCombo, buffer: 0, modes: { heavy: chain("cleave") } },
  };
  const tools = { sword: { moveset: "sword" }, axe: { moveset: "axe" } };
  const game = await armoury({ settings: { movesets, tools } }), player = side(game);
  for (const tool of ["sword", "axe"]) player.gear.acquire(tool);
  await outcome(game, player.gear.equip(0));
  game.run(1);

  const heard = game.rooms.map((room) => listen(room, { "move-began": ({ move }) => move }));
  return Object.assign(game, { player, heard });
}

/** A change during the second move, and the third move without and with `keepsCombo`. */
const CHANGES = [
  [(gear) => gear.apply({ moveset: "sword", mode: "low" }), "first", "sweep"],
  [(gear) => gear.apply({ moveset: "axe" }), "first", "cleave"],
  [(gear) => gear.equip(1), "first", "cleave"],
  [(gear) => gear.apply({ moveset: "sword", mode: "other" }), "shove", "shove"],
];

for (const keepsCombo of [false, true]) {
  testBothSides(
    `a change in mid-combo ${keepsCombo ? "keeps" : "loses"} the place and the press`,
    async (side) => {
      using game = await dojo(side, keepsCombo);
      const { gear, pawns } = game.player;

      for (const [change, anew, kept] of CHANGES) {
        for (const isBuffered of [false, true]) {
          gear.perform("go");
          game.run(0.55);
          gear.perform("go");
          game.run(0.2);
          if (isBuffered) gear.perform("go");
          game.run(0.1);
          change(gear);
          game.run(0.25);
          if (!isBuffered) gear.perform("go");
          game.run(1.5);

          const third = keepsCombo && kept !== anew ? [kept] : isBuffered ? [] : [anew];
          const expected = ["first", "second", ...third].map((move) => `move-began ${move}`);
          for (const events of game.heard) assert.deepEqual(events.splice(0), expected);

          gear.equip(0);
          gear.apply({ moveset: "sword", mode: "high" });
          game.run(0.5);
        }
      }
      assert.equal(pawns.stats().corrections, 0);
    },
  );
}
