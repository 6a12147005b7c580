import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { denizen } from "./denizen.ts";
import { browserTest, launchChromium, until } from "./harness/mod.ts";
import { addressOf, assertNoProblems, play, Visitor } from "./playground.ts";

const failureOn = ({ page }) => page.getByRole("alert").innerText({ timeout: 90_000 });

browserTest("a wrong code, a full room and another version each say so on the page", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();

  const tab = await browser.open(addressOf(site, { room: "HHHHHH" }));
  assert.match(await failureOn(tab), /No such room/);

  async function tryCode(code) {
    await tab.page.getByLabel("Room code or link").fill(code);
    await Promise.all([tab.page.waitForEvent("load"), tab.page.keyboard.press("Enter")]);
  }

  {
    using full = await denizen({ server: site.url }, { maxPlayers: 1 });
    await tryCode(full.code.toLowerCase());
    assert.match(await failureOn(tab), /The room is full[^]*its limit is 1/);
  }
  {
    using newer = await denizen({ server: site.url }, { game: "playground@2" });
    await tryCode(`${site.url}?room=${newer.code}`);
    assert.match(await failureOn(tab), /Different versions[^]*playground@2/);
  }

  await Promise.all([
    tab.page.waitForEvent("load"),
    tab.page.getByText("Start a new game").click(),
  ]);
  const visitor = new Visitor(tab);
  await visitor.arrived();
  assert.equal((await visitor.state()).isHost, true);
  assertNoProblems(visitor);
});

browserTest("a name that looks like markup is shown as text", async () => {
  const name = "<img src=x onerror=alert(1)>", later = "<b>bold</b>";
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await play(browser, site, { name: "watcher", overlay: 2 });
  const guest = await play(browser, site, await host.invite(name));

  const shows = (selector, text) =>
    until(`${selector} to show ${text}`, async () => {
      const texts = await host.page.locator(selector).allTextContents();
      return texts.includes(text);
    });
  await shows(".tag", name);
  await shows(".roster span", name);
  await host.page.getByRole("button", { name: "Clients" }).click();
  await host.page.locator(".rows span", { hasText: name }).first().waitFor();
  assert.equal(await host.page.locator("img").count(), 0);

  await guest.page.getByRole("button", { name: "Settings" }).click();
  await guest.page.getByLabel("Name").fill(later);
  await guest.page.keyboard.press("Enter");
  await shows(".tag", later);

  assert.equal(await host.page.locator("b").count(), 0);
  assertNoProblems(host, guest);
});
