// What the playground tells its players of each other, and of what they have left switched on.

import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, keepPicture, launchChromium, until } from "./harness/mod.ts";
import { assertNoProblems, play } from "./playground.ts";

/** Starts to collect a page's notices. Returns what reads them. */
async function noticesOf({ page }) {
  await page.evaluate(() => {
    const seen = globalThis.notices = [];
    new MutationObserver((changes) => {
      seen.push(...changes.flatMap(({ addedNodes }) => [...addedNodes]).map((p) => p.textContent));
    }).observe(document.querySelector(".notices"), { childList: true });
  });
  const all = () => page.evaluate("notices");
  return { all, has: (text) => until(text, async () => (await all()).includes(text), 90) };
}

const press = ({ page }, name) => page.getByRole("button", { name, exact: true }).click();
const statusesOn = (visitor) => visitor.read((room) => room.players.list().map((p) => p.status));

browserTest("whoever goes is named at once, and once", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await play(browser, site, { name: "host" });
  const stayer = await play(browser, site, await host.invite("stayer"));
  const nameless = await play(browser, site, await host.invite(""));
  const notices = await noticesOf(stayer);

  await press(stayer, "Add a bot");
  await notices.has("Bot 1 joined");
  await press(stayer, "Remove a bot");
  await notices.has("Bot 1 left");
  assert.equal(await stayer.page.getByText("Remove a bot").isVisible(), false);

  await host.read((room) => void room.names.rename("renamed"));
  await stayer.page.locator(".roster", { hasText: "renamed" }).waitFor();

  await nameless.page.close();
  await notices.has("Player 3 left");
  assert.deepEqual(await statusesOn(stayer), ["connected", "connected", "lost"]);
  await host.page.close();
  await notices.has("renamed left");
  assert.equal((await statusesOn(stayer))[0], "lost");

  await until(
    "their seats to be given up",
    async () => (await statusesOn(stayer)).length === 1,
    90,
  );
  assert.deepEqual(
    (await notices.all()).filter((text) => text.endsWith("left")),
    ["Bot 1 left", "Player 3 left", "renamed left"],
  );
  assertNoProblems(stayer);
});

browserTest(
  "a reset warns first and tells everyone, and artificial lag stays in view",
  async () => {
    await using site = await serveExamples({ port: 0 });
    await using browser = await launchChromium();
    const host = await play(browser, site, { name: "host" });
    const guest = await play(browser, site, await host.invite("guest")), { page } = guest;
    const notices = await noticesOf(host);
    const resets = (room) =>
      room.requests.pending().length + (room.requests.counts().reset?.accepted ?? 0);

    await press(guest, "Reset");
    await page.getByText("This resets the level for everyone").waitFor();
    await keepPicture(page, "reset-warning");
    await page.getByText("This resets the level for everyone").waitFor({ state: "detached" });
    assert.equal(await guest.read(resets), 0);

    await page.keyboard.press("r");
    await page.keyboard.press("r");
    await notices.has("guest reset the level");
    await until("one reset", async () => await guest.read(resets) === 1);

    await page.keyboard.press("o");
    await press(guest, "Bad network");
    await press(guest, "Far");
    for (const _ of [2, 0]) await page.keyboard.press("o");
    await page.locator("ropekit-overlay").waitFor({ state: "detached" });
    await page.getByText("Artificial lag: 150 ms, 20 ms jitter, 2% loss").waitFor();
    await keepPicture(page, "lag");

    await press(guest, "Turn off");
    await page.getByText("Artificial lag").waitFor({ state: "hidden" });
    assertNoProblems(host, guest);
  },
);
