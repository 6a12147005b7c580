// Each step waits for a state, and readings are judged together, so a busy machine is only slower.

import assert from "node:assert/strict";
import { browserTest, launchChromium, servePage, until } from "../../e2e/harness/mod.ts";

const PAGE = new URL("./pressure.page.ts", import.meta.url), PATIENCE = 120;

/** In metres: what a pawn walks in a second. */
const STALE = 4;

/** A host whose links have these conditions, and two guests. Each has a pawn, roped to the next. */
async function ropeParty(browser, site, link) {
  const tabs = [];
  let code;
  for (let count = 0; count < 3; count++) {
    const tab = await browser.open(site.url), way = code ? { code } : { link };
    await until("the page", () => tab.page.evaluate("globalThis.enter !== undefined"), PATIENCE);
    code = await tab.page.evaluate(`enter(${JSON.stringify(way)})`);
    tabs.push(tab);
  }

  const [host, ...guests] = tabs.map(({ page }) => page);
  const [leader] = await host.evaluate(() => {
    const pawns = room.players.list().map(({ id }, x) =>
      room.pawns.spawn({ player: id, position: { x, y: 0.1, z: 0 } })
    );
    for (const index of [1, 2]) {
      room.ropes.spawn({ from: { pawn: pawns[index - 1] }, to: { pawn: pawns[index] }, length: 3 });
    }
    return pawns;
  });
  for (const { page } of tabs) {
    await until("a pawn", () => page.evaluate("room.pawns.own !== null"), PATIENCE);
  }
  for (const { page } of tabs) await page.evaluate("room.pawns.input({ move: { forward: 1 } })");

  const progressOn = (page) => page.evaluate(`-room.pawns.view(${leader}).position.z`);
  return {
    host,
    guests,
    /** Climbs on until `isDone(metres)`. Returns by how much the guests drew the leader behind. */
    async climbUntil(what, isDone) {
      const lags = [];
      await until(what, async () => {
        const metres = await progressOn(host);
        for (const guest of guests) lags.push(metres - await progressOn(guest));
        return isDone(metres);
      }, PATIENCE);
      return lags;
    },
    async assertUndisturbed() {
      for (const guest of guests) {
        assert.equal(await guest.evaluate("room.stats().link.route"), "direct");
      }
      assert.equal(await host.evaluate("room.isHost"), true);
      for (const { page, problems } of tabs) {
        assert.deepEqual([...await page.evaluate("upsets"), ...problems], []);
      }
    },
  };
}

function assertFresh(lags) {
  const stale = lags.filter((metres) => metres > STALE);
  assert.ok(
    stale.length < lags.length / 10,
    `${stale.length} of ${lags.length} readings are stale`,
  );
}

browserTest("a burst of 1,000 bodies on a thin link reaches guests who climb on", async () => {
  await using site = await servePage(PAGE);
  await using browser = await launchChromium();
  // What each of seven guests has of a 1 Mbit/s uplink.
  const party = await ropeParty(browser, site, { roundTrip: 0.1, bandwidth: 125_000 / 7 });
  await party.climbUntil("the first steps", (metres) => metres > 4);

  await party.host.evaluate(() => {
    const shape = { kind: "box", size: { x: 0.5, y: 0.5, z: 0.5 } };
    for (let n = 0; n < 1000; n++) {
      const position = { x: 30 + n % 40, y: 0, z: Math.floor(n / 40) };
      room.bodies.spawn({ kind: `crate number ${n}`, shape, kinematic: true, position });
    }
  });

  const counts = new Set();
  const lags = await party.climbUntil("the bodies", async () => {
    const read = (guest) => guest.evaluate("[...room.bodies.ids()].length");
    const now = await Promise.all(party.guests.map(read));
    for (const count of now) counts.add(count);
    return now.every((count) => count === 1000);
  });

  assert.deepEqual([...counts], [0, 1000]);
  assertFresh(lags);
  await party.assertUndisturbed();
});

browserTest("roped partners stay in view when the round trip rises in mid-climb", async () => {
  await using site = await servePage(PAGE);
  await using browser = await launchChromium();
  const party = await ropeParty(browser, site, { roundTrip: 0.03 });
  await party.climbUntil("the first pitch", (metres) => metres > 12);

  for (const [roundTrip, goal] of [[0.1, 50], [0.25, 80]]) {
    await party.host.evaluate(`transport.setLink({ roundTrip: ${roundTrip} })`);
    assertFresh(await party.climbUntil(`${goal} m`, (metres) => metres > goal));

    const measured = await party.guests[0].evaluate("room.stats().link.roundTrip");
    assert.ok(measured > 0.8 * roundTrip, `a round trip of ${measured} s`);
  }
  await party.assertUndisturbed();
});
