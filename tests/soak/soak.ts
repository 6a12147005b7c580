// One seed: random play while links change and peers come and go, and then quiet until all agree.

import assert from "node:assert/strict";
import { disagreement } from "./agreement.ts";
import { Dice } from "./dice.ts";
import { playHost, quietenHost } from "./host_play.ts";
import { Party } from "./party.ts";
import { playPlayer, quietenPlayer } from "./player_play.ts";
import { Watch } from "./watch.ts";

/** In seconds. Quiet lasts only until the peers agree, which on the slowest links takes a while. */
const PLAY = 14, LEAST_QUIET = 1, MOST_QUIET = 60;

/**
 * Plays one seed, and returns counts of what it checked. `tell` gets a line for each thing that
 * happens. It throws at the first check that fails.
 */
export async function soak(seed, tell = (_line) => {}) {
  const dice = new Dice(seed);
  const note = (text) => tell(`${party.now.toFixed(2).padStart(6)} s  ${text}`);
  const party = new Party(seed, dice, note, (member) => watch.follow(member));
  const watch = new Watch(party, note);

  async function runFrame() {
    party.network.run(1 / 60, (now) => party.present.forEach(({ room }) => room.update(now)));
    // Joins and levels finish in promises.
    for (let turn = 0; turn < 16; turn++) await undefined;
    watch.afterFrame();
  }

  try {
    await party.open();
    while (party.now < PLAY) {
      await party.stir();
      if (party.host) playHost(party.host.room, dice, note);
      for (const { room, unanswered } of party.present) {
        const ticket = playPlayer(room, dice);
        if (ticket) unanswered.add(ticket.serial);
      }
      await runFrame();
    }

    note("all go quiet");
    for (let trouble = "play has just ended"; trouble; trouble = unsettled(party)) {
      assert.ok(party.now < PLAY + MOST_QUIET, trouble);
      if (party.host) quietenHost(party.host.room);
      for (const { room } of party.present) quietenPlayer(room);
      for (let frame = 0; frame < 60 * LEAST_QUIET; frame++) await runFrame();
    }
    return { ...watch.counts, joinsWithoutHost: party.joinsWithoutHost, seconds: party.now };
  } catch (cause) {
    throw new Error(`Seed ${seed}, at ${party.now.toFixed(2)} s: ${cause.message}`, { cause });
  } finally {
    tell = () => {};
    party.close();
  }
}

/** What is yet to happen before the run can end, if anything. */
function unsettled({ members, host }) {
  for (const { name, room, framesInStep, unanswered } of members) {
    if (!framesInStep) return `${name} is not playing`;
    if (unanswered.size > 0) return `${name} has no result for request ${[...unanswered][0]}`;
    const difference = room !== host.room && disagreement(room, host.room);
    if (difference) return `${name} does not agree: ${difference}`;
  }
}
