// The games' pages on screens of many sizes: all is on the screen, and nothing covers anything.

import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { denizen } from "./denizen.ts";
import { browserTest, keepPicture, launchChromium, until } from "./harness/mod.ts";
import { assertNoProblems, play } from "./playground.ts";

/** Width, height, and whether it is played by touch. */
const SCREENS = [
  [320, 640, true],
  [360, 640, true],
  [414, 800, true],
  [780, 360, true],
  [640, 400, false],
  [800, 500, false],
  [1010, 640, false],
  [1280, 720, false],
];

const LONG_NAME = "W".repeat(32);

/** Where each visible match is, once there is one. The overlay replaces its panels all the time. */
function boxesOf(page, selector) {
  const measure = (all) =>
    all.length > 0 && all.every((one) => one.isConnected) &&
    all.map((one) => ({ ...one.getBoundingClientRect().toJSON(), text: one.textContent }));
  return until(
    selector,
    () => page.locator(selector).filter({ visible: true }).evaluateAll(measure),
  );
}

function assertInside(box, { left = 0, top = 0, width, height }) {
  const isInside = box.left >= left - 1 && box.right <= left + width + 1 &&
    box.top >= top - 1 && box.bottom <= top + height + 1;
  assert.ok(isInside, `${JSON.stringify(box)} leaves ${[left, top, width, height]}`);
}

/** Each selector has a match, each match is on the screen, and no two overlap. */
async function assertTidy(page, ...selectors) {
  const boxes = [];
  for (const selector of selectors) boxes.push(...await boxesOf(page, selector));

  for (const [index, a] of boxes.entries()) {
    assertInside(a, page.viewportSize());
    for (const b of boxes.slice(index + 1)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      assert.ok(across < 1 || down < 1, `"${a.text}" and "${b.text}" overlap`);
    }
  }
}

async function tap(page, target) {
  const devtools = await page.context().newCDPSession(page);
  const { x, y, width, height } = await target.boundingBox();
  const touchPoints = [{ x: x + width / 2, y: y + height / 2 }];
  await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

async function useScreen(page, [width, height, isTouch]) {
  await page.setViewportSize({ width, height });
  const device = isTouch ? "touch" : "keyboard";
  await page.evaluate((device) => globalThis.player.controls.device = device, device);
  await page.locator(`body[data-device=${device}]`).waitFor({ state: "attached" });
}

browserTest("the playground's panels, notices and overlay fit each screen", async (test) => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await play(browser, site, { name: LONG_NAME }), { page } = host;
  using _guest = await denizen({ server: site.url }, { code: (await host.invite()).room });
  const panels = "ropekit-overlay :is(section, nav)";

  for (const screen of SCREENS) {
    const [width, height, isTouch] = screen, size = `${width}x${height}`;
    const controls = isTouch ? [".touch .buttons", ".stick"] : [];
    const makeNews = () => host.read((room) => void room.playground.reset());

    const raiseOverlay = async (level) => {
      if (isTouch) await tap(page, page.getByRole("button", { name: "Overlay" }));
      else await page.keyboard.press("o");
      await until(`level ${level}`, async () => await page.evaluate("overlay.level") === level);
    };

    await test.step(size, async () => {
      await useScreen(page, screen);
      await makeNews();
      await assertTidy(page, ".room", ".notices:has(p:visible)", ...controls);
      await keepPicture(page, `playground-${size}`);

      await raiseOverlay(1);
      await raiseOverlay(2);
      await assertTidy(page, ".room", panels, ...controls);

      const tabs = await page.locator("ropekit-overlay nav button:visible").all();
      assert.equal(tabs.length, width <= 1000 ? 9 : 0);
      for (const tab of tabs) {
        await tab.click();
        const title = page.locator("ropekit-overlay h2:visible");
        assert.equal(await title.textContent(), await tab.textContent());
        await assertTidy(page, ".room", panels);

        // A line is 16 px high until its column is shrunk.
        const [{ height }] = await boxesOf(page, "ropekit-overlay h2");
        assert.ok(height > 14, `a line of ${await tab.textContent()} is ${height} px high`);
      }
      await tabs.at(5)?.click();
      await keepPicture(page, `overlay-${size}`);
      await raiseOverlay(0);
    });
    await page.evaluate("overlay.setLevel(0), document.body.classList.remove('debugging')");
  }
  assertNoProblems(host);
});

browserTest("the climb's lobby and panels fit each screen", async (test) => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const query = `quality=none&name=${LONG_NAME}`;
  const { page } = await browser.open(`${site.url}climb/?${query}`);
  const lobby = page.getByRole("region", { name: "Lobby" });
  const partner = await browser.open(
    `${await lobby.getByLabel("Invite link").inputValue()}&${query}`,
  );
  await partner.page.getByRole("button", { name: "Ready" }).click({ timeout: 90_000 });

  for (const [width, height] of SCREENS) {
    await test.step(`the lobby at ${width}x${height}`, async () => {
      await page.setViewportSize({ width, height });
      const [card] = await boxesOf(page, ".card");
      assertInside({ ...card, top: 0, bottom: 0 }, { width, height });
      for (const part of await boxesOf(page, ".card *")) assertInside(part, card);
      await keepPicture(page, `lobby-${width}x${height}`);
    });
  }

  await lobby.getByRole("button", { name: "Ready" }).click();
  await page.locator(".objective").waitFor({ timeout: 90_000 });
  for (const screen of SCREENS) {
    await test.step(`the climb at ${screen[0]}x${screen[1]}`, async () => {
      await useScreen(page, screen);
      await page.evaluate("void room.climb.retreat()");
      const controls = screen[2] ? ".touch .buttons" : ".legend";
      await assertTidy(page, ".room", ".objective", ".notices:has(p:visible)", controls);
      await keepPicture(page, `climb-${screen[0]}x${screen[1]}`);
    });
  }
});

browserTest("the removals game's lobby and panels fit each screen", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const { page } = await browser.open(`${site.url}movers/?quality=none&name=${LONG_NAME}`);
  await page.getByLabel("Crew name").fill(LONG_NAME.repeat(2), { timeout: 90_000 });

  for (const [width, height] of SCREENS) {
    await page.setViewportSize({ width, height });
    const [card] = await boxesOf(page, ".card");
    assertInside({ ...card, top: 0, bottom: 0 }, { width, height });
    for (const part of await boxesOf(page, ".card *")) assertInside(part, card);
  }

  await page.getByRole("button", { name: "Start" }).click();
  await page.locator(".sheet li").first().waitFor({ timeout: 90_000 });
  for (const screen of SCREENS) {
    await useScreen(page, screen);
    await assertTidy(page, ".room", ".sheet", screen[2] ? ".touch .buttons" : ".legend");
  }
});
