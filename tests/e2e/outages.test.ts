// What the games' pages say and offer when the server, a download or the browser fails them.

import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, freePort, keepPicture, launchChromium } from "./harness/mod.ts";
import { addressOf, play, Visitor } from "./playground.ts";

const PATIENCE = { timeout: 90_000 };

const reads = ({ page }, text) => page.getByText(text).filter({ visible: true }).waitFor(PATIENCE);
const press = ({ page }, name) => page.getByRole("button", { name }).last().click(PATIENCE);

/** Chromium logs each failed request as an error. */
const faultsOf = ({ problems }) => problems.filter((line) => !/net::ERR|WebSocket/.test(line));

/** A tab at the site's origin that has not yet loaded a game. */
const blankTab = (browser, site) => browser.open(`${site.url}shared/style.css`);

async function playOnRelay(browser, site, query) {
  const visitor = new Visitor(await blankTab(browser, site));
  await visitor.page.addInitScript("delete globalThis.RTCPeerConnection");
  await visitor.page.goto(addressOf(site, query));
  await visitor.arrived();
  return visitor;
}

async function playsAlone(visitor) {
  await visitor.page.evaluate("globalThis.room = undefined");
  await press(visitor, "Play on alone");
  await visitor.page.getByText("alone", { exact: true }).waitFor(PATIENCE);
  await visitor.arrived();
  await visitor.hold("s", "a walk", ({ pawns }) => pawns[visitor.pawn].position.z > 6);

  for (const part of ["body > canvas", ".room", ".legend li:has-text('Jump')", ".crosshair"]) {
    assert.equal(await visitor.page.locator(part).count(), 1, part);
  }
}

browserTest("with the server stopped, each player is told so, and has a way on", async () => {
  const options = { port: freePort(), signalling: { secret: crypto.randomUUID() } };
  await using browser = await launchChromium();
  let host, hasty, patient;
  {
    await using site = await serveExamples(options);
    host = await play(browser, site, { name: "host" });
    hasty = await playOnRelay(browser, site, await host.invite("hasty"));
    patient = await playOnRelay(browser, site, await host.invite("patient"));
  }

  await reads(host, "The server is out of reach. You can play on");
  await reads(hasty, "The server is out of reach");
  await keepPicture(host.page, "outage-host");
  await keepPicture(hasty.page, "outage-waiting");
  await playsAlone(hasty);
  await press(hasty, "Go online");
  await reads(hasty, "The server did not answer");

  await press(patient, "Try again");
  await reads(patient, "The server did not answer");
  assert.match(await patient.page.getByRole("alert").innerText(), /^The server is out of reach/);
  await keepPicture(patient.page, "outage-ended");

  await using _again = await serveExamples(options);
  await reads(host, "The server is back");
  for (const [visitor, label] of [[patient, "Try again"], [hasty, "Go online"]]) {
    await Promise.all([visitor.page.waitForEvent("load", PATIENCE), press(visitor, label)]);
    await visitor.arrived();
    assert.equal(await visitor.read((room) => room.code), await host.read((room) => room.code));
  }
  assert.equal(await host.page.getByText("out of reach").isVisible(), false);
  assert.deepEqual([host, hasty, patient].flatMap(({ tab }) => faultsOf(tab)), []);
});

browserTest("a new game is not started on a stopped server, but can be played alone", async () => {
  await using browser = await launchChromium();
  let tab;
  {
    await using site = await serveExamples({ port: 0 });
    tab = await browser.open(addressOf(site, { room: "HHHHHH", quality: "minimal" }));
    await reads(tab, "No such room");
  }

  await press(tab, "Start a new game");
  await reads(tab, "The server did not answer");
  await playsAlone(new Visitor(tab));
  assert.deepEqual(faultsOf(tab), []);
});

browserTest("a download that fails is named, and can be tried again", async (test) => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const tab = await blankTab(browser, site), { page } = tab;
  const headings = {
    "main.js": /^The game could not be downloaded/,
    "ammo.wasm.wasm": /^Part of the game did not load/,
  };

  for (const game of ["", "climb/"]) {
    for (const [file, heading] of Object.entries(headings)) {
      await test.step(`/${game}${file}`, async () => {
        await page.route(`**/${file}`, (route) => route.abort());
        await page.goto(`${site.url}${game}?quality=none`);
        const said = await page.getByRole("alert").innerText(PATIENCE);
        assert.match(said, heading);
        assert.doesNotMatch(said, /WebGL/);
        await keepPicture(page, `failed-${file}`);

        await page.unrouteAll();
        await press(tab, "Try again");
        await page.getByLabel("Invite link").first().waitFor({ state: "attached", ...PATIENCE });
      });
    }
  }

  await test.step("one that hangs is said to be late", async () => {
    await page.route("**/main.js", () => {});
    await page.goto(site.url, { waitUntil: "commit" });
    await reads(tab, "This is taking long");
    await page.unrouteAll({ behavior: "ignoreErrors" });
  });

  await test.step("WebGL is blamed when it is missing", async () => {
    await page.addInitScript("HTMLCanvasElement.prototype.getContext = () => null");
    await page.goto(site.url);
    assert.match(await page.getByRole("alert").innerText(PATIENCE), /It needs WebGL 2/);
  });
});

browserTest("the playground plays in an iframe that is denied gamepads", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const { page, problems } = await blankTab(browser, site);

  const [frame] = await Promise.all([
    page.waitForEvent("framenavigated"),
    page.evaluate((src) => {
      const settings = { src, allow: "gamepad 'none'", width: 600, height: 380 };
      document.body.replaceChildren(Object.assign(document.createElement("iframe"), settings));
    }, addressOf(site)),
  ]);
  const visitor = new Visitor({
    page: Object.assign(frame, { keyboard: page.keyboard }),
    problems,
  });
  await visitor.arrived();
  await assert.rejects(frame.evaluate("navigator.getGamepads()"), /SecurityError/);

  await frame.evaluate("focus()");
  await visitor.hold("s", "a walk", ({ pawns }) => pawns[visitor.pawn].position.z > 6);
  assert.deepEqual(problems.filter((line) => line.startsWith("uncaught")), []);
});
