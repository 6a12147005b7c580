// Nothing here waits for a time: each step waits for a state, so a busy machine is only slower.

import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, keepPicture, launchChromium, until } from "../e2e/harness/mod.ts";

const PATIENCE = 120;

/** Opens the game. A page draws only if asked: without a graphics card, its first frame can take
 * so long that the others count it lost. */
async function visit(browser, address, settings) {
  const url = new URL(address);
  for (const [key, value] of Object.entries(settings)) url.searchParams.set(key, value);

  const tab = await browser.open(url.href);
  tab.page.setDefaultTimeout(PATIENCE * 1000);
  return tab;
}

/** Waits until a screen lists exactly these players and states. */
async function shows({ page }, screen, expected) {
  const rows = () =>
    page.getByRole("region", { name: screen }).getByRole("listitem").evaluateAll((items) =>
      items.map(({ children: [name, state] }) => `${name.textContent}: ${state.textContent}`)
    );
  await until(screen, async () => (await rows()).join() === expected.join(), PATIENCE).catch(
    () => {},
  );
  assert.deepEqual(await rows(), expected);
}

async function climbs({ page }, title, climbers) {
  await page.locator(".objective", { hasText: title }).waitFor();
  const counts = "[[...room.pawns.ids()].length, [...room.ropes.ids()].filter((rope) => " +
    "room.ropes.get(rope).preset === 'lifeline').length].join()";
  const isRoped = async () => await page.evaluate(counts) === `${climbers},${climbers - 1}`;
  await until(`${climbers} on the rope`, isRoped, PATIENCE);
}

browserTest(
  "from the lobby through a change of level, with a third joining while two load",
  async () => {
    await using site = await serveExamples({ port: 0 });
    await using browser = await launchChromium();

    const leader = await visit(browser, `${site.url}climb/`, {
      name: "leader",
      quality: "none",
    });
    const lobby = leader.page.getByRole("region", { name: "Lobby" });
    const invite = await lobby.getByLabel("Invite link").inputValue();
    const second = await visit(browser, invite, { name: "", quality: "none" });

    await second.page.getByLabel("Your name").fill("<b>second</b>");
    await second.page.getByRole("button", { name: "Ready" }).click();
    await shows(leader, "Lobby", ["leader (you): not ready", "<b>second</b>: ready"]);
    assert.deepEqual(await leader.page.evaluate("[...room.pawns.ids()]"), []);

    // The first level is held back from both until the third player has it.
    const held = Promise.withResolvers();
    for (const { page } of [leader, second]) {
      await page.route("**/ridge.glb", (route) => held.promise.then(() => route.continue()));
    }
    await lobby.getByRole("button", { name: "Ready" }).click();
    await shows(second, "Loading", ["leader: loading", "<b>second</b> (you): loading"]);

    const third = await visit(browser, invite, { name: "third", quality: "none" });
    await shows(leader, "Loading", [
      "leader (you): loading",
      "<b>second</b>: loading",
      "third: ready",
    ]);
    held.resolve();
    for (const tab of [leader, second, third]) await climbs(tab, "The Ridge", 3);

    // The latecomer walks, and the host sees it.
    const walker = await third.page.evaluate("room.pawns.own");
    const hasMoved = () => leader.page.evaluate(`room.pawns.view(${walker}).position.z > -0.5`);
    await third.page.keyboard.down("KeyS");
    await until("a step", hasMoved, PATIENCE);
    await third.page.keyboard.up("KeyS");

    // The climb itself is played in playing.test.ts. The next level is broken once, for one player.
    await second.page.route("**/canyon.glb", (route) => route.fulfill({ body: "not a model" }), {
      times: 1,
    });
    const toSummit = "if (room.isHost) for (const pawn of room.pawns.ids()) " +
      "room.pawns.teleport(pawn, room.levels.content.goal.position)";
    for (const { page } of [third, second, leader]) await page.evaluate(toSummit);
    for (const tab of [leader, third]) await climbs(tab, "The Canyon", 2);
    await shows(second, "Loading", [
      "leader: ready",
      "<b>second</b> (you): failed",
      "third: ready",
    ]);

    await second.page.getByRole("button", { name: "Try again" }).click();
    for (const tab of [leader, second, third]) await climbs(tab, "The Canyon", 3);

    // A reload comes back to the climb, and this time the level is really drawn.
    await third.page.goto(third.page.url().replace("quality=none", "quality=minimal"));
    await climbs(third, "The Canyon", 3);
    const isDrawn = () =>
      third.page.evaluate("stage.scene.getObjectByName('scenery') !== undefined");
    await until("the scenery", isDrawn, PATIENCE);

    const back = second.page.getByRole("button", { name: "Back to the lobby", exact: true });
    await back.click();
    await second.page.getByText("This ends the climb for everyone").waitFor();
    assert.equal(await leader.page.evaluate("room.levels.key"), "canyon");
    await Promise.all([
      leader.page.getByText("<b>second</b> took everyone back to the lobby").waitFor(),
      until("the lobby", () => back.evaluateAll(([button]) => !button || button.click())),
    ]);
    await shows(leader, "Lobby", [
      "leader (you): not ready",
      "<b>second</b>: not ready",
      "third: not ready",
    ]);

    assert.deepEqual([...leader.problems, ...third.problems], []);
    assert.equal(second.problems.length, 1);
    assert.match(second.problems[0], /Loading the level "canyon"/);
  },
);

browserTest(
  "a flag saves the climb, the lobby continues it, and a damaged save is told of",
  async () => {
    await using site = await serveExamples({ port: 0 });
    await using browser = await launchChromium();

    const leader = await visit(browser, `${site.url}climb/`, { name: "leader", quality: "none" });
    const { page } = leader, lobby = page.getByRole("region", { name: "Lobby" });
    await page.setViewportSize({ width: 800, height: 640 });
    const resume = lobby.getByRole("button", { name: "Continue" });
    const invite = () => lobby.getByLabel("Invite link").inputValue();
    const second = await visit(browser, await invite(), { name: "second", quality: "none" });
    assert.equal(await resume.count(), 0);

    for (const tab of [second, leader]) {
      await tab.page.getByRole("button", { name: "Ready" })
        .click();
    }
    for (const tab of [leader, second]) await climbs(tab, "The Ridge", 2);
    const pawn = await second.page.evaluate("room.pawns.own");
    await page.evaluate(`{
    const { x, y, z } = room.levels.content.camps[1].position;
    [...room.pawns.ids()].forEach((pawn, n) => room.pawns.teleport(pawn, { x: x + n, y, z }));
  }`);
    await page.getByText("Saved", { exact: true }).waitFor();

    /** Ends the game for both, and has the leader come back another day. */
    async function startAfresh() {
      for (const tab of [second, leader]) await tab.page.evaluate("globalThis.room?.close()");
      await page.goto(`${site.url}climb/?name=leader&quality=none`);
      await resume.waitFor();
    }

    // A partner who is in the lobby follows by itself.
    await startAfresh();
    await second.page.goto(`${await invite()}&name=second&quality=none`);
    await shows(leader, "Lobby", ["leader (you): not ready", "second: not ready"]);
    assert.match(await resume.textContent(), /The Ridge \(1 of 2\), flag 1, /);
    await keepPicture(page, "climb-continue");
    await resume.click();
    for (const tab of [leader, second]) await climbs(tab, "The Ridge", 2);
    assert.equal(await second.page.evaluate("room.pawns.own"), pawn);
    assert.equal(await second.page.evaluate("room.climb.progress().camp"), 1);

    // One who does not come is waited for, until the host goes on.
    await startAfresh();
    await page.evaluate("history.replaceState(null, '', location.href.replace('none', 'minimal'))");
    await resume.click();
    await climbs(leader, "The Ridge", 2);
    await page.getByText("Waiting for second").waitFor();
    await keepPicture(page, "climb-waiting");
    await page.getByRole("button", { name: "Go on without them" }).click();
    await climbs(leader, "The Ridge", 1);

    for (
      const [damage, message] of [["slice(0, 400)", /cut short/], ["concat('!')", /not a save/]]
    ) {
      await startAfresh();
      const stored = "localStorage['ropekit-examples:climb-save']";
      await page.evaluate(`${stored} = ${stored}.${damage}`);
      await resume.click();
      assert.match(await lobby.getByRole("alert").textContent(), message);
      await shows(leader, "Lobby", ["leader (you): not ready"]);
      await keepPicture(page, "climb-damaged");
    }
    assert.deepEqual([...leader.problems, ...second.problems], []);
  },
);
