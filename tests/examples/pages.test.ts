import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, until } from "../e2e/harness/mod.ts";

const read = (path) => Deno.readTextFileSync(new URL(`../../${path}`, import.meta.url));

/** How many pixels are inked in a part of a tab's canvas. */
function inkIn({ page }, ...area) {
  return page.evaluate((area) => {
    const { data } = document.querySelector("canvas").getContext("2d").getImageData(...area);
    return data.filter((value, index) => index % 4 === 3 && value > 128).length;
  }, area);
}

Deno.test("the README's first game is the example's file, and is under 65 lines", () => {
  const game = read("examples/first_game/main.ts");

  assert.ok(read("README.md").includes(`\`\`\`ts\n${game}\`\`\``));
  assert.ok(game.trimEnd().split("\n").length < 65);
});

browserTest("in the first game, one tab rides the line and the other cuts it", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const host = await browser.open(`${site.url}first_game/`);
  await until("a room", () => host.page.url().includes("#"));
  const rider = await browser.open(host.page.url());
  const tabs = [host, rider];

  // A pawn is 24 by 72 pixels, and the line is dots of 4 by 4.
  await until("the rider's pawn", async () => await inkIn(rider, 100, 330, 40, 70) > 1500);
  await until("the rider to reach the far end on the host's screen", async () => {
    await rider.page.keyboard.press("e");
    return await inkIn(host, 600, 300, 200, 100) > 800;
  });

  assert.ok(await inkIn(rider, 300, 200, 200, 150) > 0);
  await host.page.keyboard.press("x");
  for (const tab of tabs) {
    await until("the line to fall", async () => await inkIn(tab, 300, 200, 200, 150) === 0);
  }
  assert.deepEqual(tabs.flatMap((tab) => tab.problems), []);
});

/** The left edge of the only pawn, in metres, once it is wholly on the canvas. */
function pawnIn({ page }) {
  return page.evaluate(() => {
    // A row above what a fallen rope covers, and below a hanging one.
    const { data } = document.querySelector("canvas").getContext("2d").getImageData(0, 370, 800, 1);
    const row = Array.from({ length: 800 }, (_, x) => data[4 * x + 3] > 128 ? "#" : " ").join("");
    return row.includes("#".repeat(22)) ? row.indexOf("#".repeat(22)) / 40 : undefined;
  });
}

browserTest("the first game keeps its pawn in view, and cuts wherever it stands", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const tab = await browser.open(`${site.url}first_game/`), { keyboard } = tab.page;
  const reaches = (what, test) => until(what, async () => test(await pawnIn(tab)));
  await reaches("the pawn", (x) => x > 2);

  await keyboard.press("e");
  await reaches("the end of the ride", (x) => x > 19);
  await keyboard.down("a");
  await reaches("the left wall", (x) => x < 0.2);

  // As with Caps Lock on, the key is a capital.
  await keyboard.down("D");
  await keyboard.up("a");
  await reaches("a walk that outlasts the other key", (x) => x > 9);
  await keyboard.up("D");

  assert.ok(await inkIn(tab, 200, 200, 100, 120) > 0);
  await keyboard.press("x");
  await until("the line to fall", async () => await inkIn(tab, 200, 200, 100, 120) === 0);
  await keyboard.press("e");
  await tab.page.getByText(/^Refused: [a-z-]+$/).waitFor();
  assert.deepEqual(tab.problems, []);
});

browserTest("the first game replaces a room that has ended, and keeps it on a reload", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const ended = `${site.url}first_game/#HHHHHH`, tab = await browser.open(ended);
  await until("a new room", () => tab.page.url() !== ended);
  const invite = tab.page.url();

  await tab.page.reload();
  await until("the pawn", async () => await inkIn(tab, 100, 330, 40, 70) > 1500);
  await until("the line", async () => await inkIn(tab, 300, 200, 200, 150) > 0);
  assert.equal(tab.page.url(), invite);
  assert.deepEqual(tab.problems, []);
});

const SWIPES = {
  async "one move of the mouse, from below the canvas"(page, x, top, bottom) {
    await page.mouse.move(x, bottom + 10);
    await page.mouse.down();
    await page.mouse.move(x, top);
  },
  async "a finger"(page, x, top, bottom) {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Emulation.setTouchEmulationEnabled", { enabled: true });
    for (const share of [0, 0.05, 0.1, 0.5, 0.95]) {
      const touchPoints = [{ x, y: top + share * (bottom - top) }];
      const type = share ? "touchMove" : "touchStart";
      await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
  },
};

browserTest("on the 2D canvas, a swipe cuts every rope that it crosses", async (test) => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const tab = await browser.open(`${site.url}canvas_ropes/`), { page } = tab;

  for (const [name, swipe] of Object.entries(SWIPES)) {
    for (const width of [360, 900]) {
      await test.step(`${name}, in a window ${width} px wide`, async () => {
        await page.setViewportSize({ width, height: 640 });
        await page.reload();

        // Every rope hangs across this strip above the ball, and no cut piece comes to rest there.
        const across = () => inkIn(tab, 395, 0, 10, 265);
        await until("the ropes", async () => await across() > 60);
        const box = await page.locator("canvas").boundingBox();
        assert.ok(box.x + box.width <= width);

        await swipe(page, box.x + box.width / 2, box.y + 1, box.y + box.height);
        await until("every rope to part", async () => await across() === 0);
        await page.mouse.up();
      });
    }
  }
  assert.deepEqual(tab.problems, []);
});
