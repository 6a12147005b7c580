// deno-lint-ignore-file no-undef
import assert from "node:assert/strict";
import { browserTest, keepPicture, launchChromium, servePage, until } from "../e2e/harness/mod.ts";

browserTest("the overlay in a real page, under the strict policy", async (test) => {
  await using site = await servePage(new URL("./drawing.page.ts", import.meta.url));
  await using browser = await launchChromium();
  const { page, problems } = await browser.open(site.url);
  await until("the guest to join", () => {
    assert.deepEqual(problems, []);
    return page.evaluate(() => "game" in globalThis);
  });

  const pixelsOf = (colour) =>
    page.locator("canvas.world").evaluate((canvas, [red, green, blue]) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        const error = Math.hypot(data[at] - red, data[at + 1] - green, data[at + 2] - blue);
        if (data[at + 3] > 60 && error < 12) count++;
      }
      return count;
    }, colour);

  await test.step("a player's name is shown as text, and the styles apply", async () => {
    await page.evaluate(() => void game.show("host", { level: 2 }));
    await page.getByText("<img src=x onerror=alert(1)>", { exact: true }).first().waitFor();

    assert.equal(await page.locator("img").count(), 0);
    const corner = (section) => getComputedStyle(section).borderRadius;
    assert.equal(await page.locator("section:has(button)").first().evaluate(corner), "7px");
    await keepPicture(page, "overlay-host");
  });

  await test.step("its controls worsen the live link", async () => {
    await page.evaluate(() => void game.show("guest", { level: 2 }));
    await page.getByRole("button", { name: "Awful" }).click();
    await until(
      "the round trip to rise",
      () => page.evaluate(() => game.rooms.guest.stats().link.roundTrip > 0.28),
    );

    await page.getByRole("slider", { name: "loss" }).click({ position: { x: 1, y: 7 } });
    const { roundTrip, loss } = await page.evaluate(() => game.setups.guest.transport.conditions);
    assert.deepEqual([roundTrip, loss], [0.3, 0]);
  });

  await test.step("all input but that on its controls goes to the game", async () => {
    async function dragAlong({ x, y }, startX) {
      await page.mouse.move(startX, y + 7);
      await page.mouse.down();
      for (const past of [40, 0]) await page.mouse.move(x + 1 + past, y + 7);
      await page.mouse.up();
    }
    const slider = await page.getByRole("slider", { name: "loss" }).boundingBox();
    await dragAlong(slider, slider.x + 1);
    await page.keyboard.press("Space");
    await page.mouse.click(60, 40);
    await page.keyboard.press("Tab");
    assert.deepEqual(await page.evaluate(() => game.presses), ["Space", "html", "Tab"]);
    assert.equal(await page.evaluate(() => document.activeElement.localName), "body");

    await dragAlong(slider, slider.x - 200);
    assert.deepEqual(await page.evaluate(() => game.presses.slice(3)), ["html", "drag", "drag"]);
  });

  await test.step("a parent that could not show it is refused", async () => {
    const refusals = await page.evaluate(() =>
      [document, document.createElement("canvas")].map((parent) => {
        try {
          game.show("guest", { parent });
        } catch ({ code, message }) {
          return `${code}: ${message}`;
        }
      })
    );
    assert.match(refusals[0], /^invalid-value: createOverlay\.parent must be an element/);
    assert.match(refusals[1], /^invalid-value: createOverlay\.parent .* around the canvas/);
    await page.evaluate(() => void game.show("guest", { level: 2 }));
  });

  await test.step("colliders, corrections and refusals are drawn", async () => {
    assert.equal(await pixelsOf([0x6f, 0xdc, 0x9a]), 0);
    await page.getByRole("button", { name: "Colliders" }).click();
    await until("the level's edges", async () => await pixelsOf([0x6f, 0xdc, 0x9a]) > 500);
    assert.ok(await pixelsOf([0xff, 0xc8, 0x57]) > 200);

    await page.evaluate(() => {
      // Only the guest has this ledge, so its copy of the rope is corrected.
      const shape = { kind: "box", size: { x: 2, y: 0.2, z: 2 } };
      game.setups.guest.physics.addStatic({ shape, position: { x: 0.5, y: 3.5, z: -2 } });
      const [from, free] = [-2, 2].map((x) => ({ x, y: 5, z: -2 }));
      game.rooms.host.ropes.spawn({ from, to: { free } });
    });
    await until("a correction's lines", async () => await pixelsOf([0xff, 0x7b, 0x72]) > 20);

    await page.evaluate(() => void game.rooms.guest.carry.drop());
    await page.getByText("#1 drop: not-holding").waitFor();
    await keepPicture(page, "overlay-guest");
    await page.getByText("#1 drop: not-holding").waitFor({ state: "detached" });
  });

  await test.step("a mesh is drawn through a camera that is a function, each edge once", async () => {
    await page.evaluate(() => {
      // Two triangles on the floor, nearer to the pawn than any other edge.
      const positions = [-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1], indices = [0, 1, 2, 0, 2, 3];
      game.setups.guest.physics.addStatic({ shape: { kind: "mesh", positions, indices } });
      // From above, with only the mesh's corners in view.
      const isShown = ({ x, y, z }) => y === 0 && Math.abs(x) === 1 && Math.abs(z) === 1;
      game.camera = (point) =>
        isShown(point) ? { x: 400.5 + 100 * point.x, y: 200.5 + 100 * point.z } : null;
      game.show("guest", { level: 1, maxLines: 5 }).showColliders(true);
    });

    const drawnAt = (points) =>
      page.locator("canvas.world").evaluate((canvas, points) => {
        const context = canvas.getContext("2d");
        return points.map(([x, y]) => context.getImageData(x, y, 1, 1).data[3] > 0);
      }, points);
    await until("the shared edge", async () => (await drawnAt([[400, 200]]))[0]);
    assert.deepEqual(
      await drawnAt([[300, 200], [500, 200], [400, 100], [400, 300], [450, 150]]),
      [true, true, true, true, false],
    );
  });

  await test.step("level 2 fits a short window", async () => {
    await page.setViewportSize({ width: 800, height: 320 });
    await page.evaluate(() => void game.show("host", { level: 2 }));
    const bottom = await page.locator("ropekit-overlay").evaluate(({ shadowRoot }) =>
      Math.max(
        ...[...shadowRoot.querySelectorAll("section")]
          .map((section) => section.getBoundingClientRect().bottom),
      )
    );
    assert.ok(bottom > 280 && bottom <= 320, `the panels end at ${bottom}`);
  });

  await test.step("level 0 leaves nothing in the page", async () => {
    await page.evaluate(() => void game.show("guest", { level: 0 }));
    assert.equal(await page.locator("ropekit-overlay").count(), 0);
  });

  assert.deepEqual(problems, []);
});
