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

Deno.test("the README's first game is the example's file, and is under 40 lines", () => {
  const game = read("examples/first_game/main.ts");

  assert.ok(read("README.md").includes(`\`\`\`ts\n${game}\`\`\``));
  assert.ok(game.trimEnd().split("\n").length < 40);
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

browserTest("the first game starts a new room when its own has ended", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const tab = await browser.open(`${site.url}first_game/`);
  await until("a room", () => tab.page.url().includes("#"));
  const ended = tab.page.url();

  await tab.page.reload();
  await until("a new room", () => tab.page.url() !== ended);
  await until("the pawn", async () => await inkIn(tab, 100, 330, 40, 70) > 1500);
  assert.deepEqual(tab.problems, []);
});

browserTest("on the 2D canvas, a drag cuts ropes and they fall", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const tab = await browser.open(`${site.url}canvas_ropes/`), { mouse } = tab.page;
  await until("the ropes", async () => await inkIn(tab, 0, 0, 800, 200) > 1000);
  assert.equal(await inkIn(tab, 0, 490, 800, 10), 0);

  await mouse.move(408, 20);
  await mouse.down();
  await mouse.move(408, 300, { steps: 40 });

  await until("a rope to reach the floor", async () => await inkIn(tab, 0, 490, 800, 10) > 0);
  assert.deepEqual(tab.problems, []);
});
