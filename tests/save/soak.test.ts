// Saves the soak's play at random ticks, and restores it in another process. SAVE_SEEDS=n widens it.

import assert from "node:assert/strict";
import { Dice } from "../soak/dice.ts";
import { featuresOf } from "../soak/game.ts";
import { playHost } from "../soak/host_play.ts";
import { Party } from "../soak/party.ts";
import { playPlayer, quietenPlayer } from "../soak/player_play.ts";
import { assertAlike, read, withSpy } from "./readings.ts";

const SEEDS = Number(Deno.env.get("SAVE_SEEDS") ?? 2), SAVES = 3;

/** Ticks that both rooms play on for. What had lost its rope would fall 1.2 m in them. */
const PLAY_ON = 30;

/** The bodies that a rope keeps off the ground. */
function hangingIn({ bodies, ropes }) {
  return [...ropes.ids()].flatMap((rope) => {
    const { body } = ropes.get(rope).to, info = bodies.get(body);
    const hangs = info && !info.suspended && ropes.tension(rope) > 5 * info.mass &&
      bodies.pose(body).position.y > 0.6;
    return hangs ? { rope, body } : [];
  });
}

async function play(seed) {
  const dice = new Dice(seed), silent = () => {}, saves = [];
  const party = new Party(seed, dice, silent, silent, withSpy(featuresOf(seed)));

  async function runFrame() {
    party.network.run(1 / 60, (now) => party.present.forEach(({ room }) => room.update(now)));
    for (let turn = 0; turn < 16; turn++) await undefined;
    if (!party.host?.room.isHost) party.host = party.present.find(({ room }) => room.isHost);
  }

  try {
    await party.open();
    while (saves.length < SAVES) {
      for (let left = dice.between(1, 300); left > 0 || !party.host; left--) {
        await party.stir();
        if (party.host) playHost(party.host.room, dice, silent);
        for (const { room } of party.present) playPlayer(room, dice);
        await runFrame();
      }

      // Half of the saves catch writes that no tick has committed.
      const { room } = party.host;
      if (dice.chance(0.5)) playHost(room, dice, silent);
      const save = room.save().toBase64(), first = read(room), hanging = hangingIn(room);

      party.present.forEach(({ room }) => quietenPlayer(room));
      while (room.tick < first.tick + PLAY_ON) await runFrame();
      const still = hangingIn(room).filter(({ rope }) => hanging.some((was) => was.rope === rope));
      saves.push({ save, first, later: read(room), still });
    }
    assert.deepEqual(party.faults, []);
    return saves;
  } finally {
    party.close();
  }
}

async function restoreElsewhere(jobs) {
  const args = ["run", "-A", "-q", import.meta.resolve("./restore.process.ts")];
  const child = new Deno.Command(Deno.execPath(), { args, stdin: "piped", stdout: "piped" })
    .spawn();
  const sent = new Blob([JSON.stringify(jobs)]).stream().pipeTo(child.stdin);
  const [{ success, stdout }] = await Promise.all([child.output(), sent]);
  assert.ok(success);
  return JSON.parse(new TextDecoder().decode(stdout));
}

Deno.test("the soak's play is restored in a new process, on Rapier and back on ammo.js", async () => {
  let hung = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const saves = await play(seed);
    const results = await restoreElsewhere(
      saves.map(({ save }) => ({ seed, save, ticks: PLAY_ON })),
    );

    saves.forEach((original, index) => {
      for (const { engine, first, later } of results[index]) {
        try {
          assertAlike(first, original.first);
          for (const { body } of original.still) {
            const [got, wanted] = [later, original.later].map(({ places }) =>
              places[`body ${body}`]
            );
            assert.ok(Math.abs(got.y - wanted.y) < 0.1, `${body} is at ${got.y}, not ${wanted.y}.`);
            hung++;
          }
        } catch (cause) {
          throw new Error(`Seed ${seed}, tick ${original.first.tick}, on ${engine}.`, { cause });
        }
      }
    });
  }
  assert.ok(hung >= SEEDS, "Too little was hanging to tell.");
});
