import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, until } from "./harness/mod.ts";
import { assertNoProblems, at, play } from "./playground.ts";

browserTest("the mouse, a finger and a gamepad each play, and a refusal is explained", async () => {
  await using site = await serveExamples({ port: 0 });
  await using browser = await launchChromium();
  const solo = await play(browser, site, { name: "solo" }), { page } = solo;

  const yaw = () => page.evaluate("player.controls.look.yaw");
  const own = (test) => ({ pawns }) => test(pawns[solo.pawn]);

  await solo.aim(at(1, 0.3, 1.5));
  await until("the hint", async () => {
    await page.keyboard.press("e");
    return await page.getByText("Too far away").isVisible();
  });

  // The mouse.
  await page.mouse.click(400, 200);
  await until("the pointer lock", () => page.evaluate("document.pointerLockElement !== null"));
  const before = await yaw();
  await page.mouse.move(600, 200, { steps: 4 });
  await until("the mouse to turn the view", async () => await yaw() !== before);
  await page.evaluate("document.exitPointerLock()");

  // A finger on the left is the stick, and one on the right turns the view.
  const devtools = await page.context().newCDPSession(page);
  async function drag(from, to, until) {
    const touch = (type, ...touchPoints) =>
      devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", from);
    await touch("touchMove", to);
    await until();
    await touch("touchEnd");
  }

  await solo.bring(solo, at(-5, 0, 4));
  await drag(
    { x: 250, y: 200 },
    { x: 250, y: 270 },
    () => solo.sees("the step back", own(({ position }) => position.z > 4.3)),
  );
  await drag(
    { x: 350, y: 100 },
    { x: 450, y: 100 },
    () => until("the finger to turn the view", async () => await yaw() < -0.3),
  );

  const button = await page.getByRole("button", { name: "Blade" }).boundingBox();
  const middle = { x: button.x + 30, y: button.y + 30 };
  await drag(
    middle,
    middle,
    () => solo.sees("the machete", own(({ wields }) => wields === "machete")),
  );

  // No browser can be given a gamepad from outside, so this one is a stand-in.
  await solo.bring(solo, at(-5, 0, 4));
  await page.evaluate(() => {
    const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: index === 5 }));
    navigator.getGamepads = () => [null, { mapping: "standard", axes: [0.3, 0, 0, 0], buttons }];
  });
  await solo.sees(
    "the stick and the bumper",
    own(({ position, wields }) => position.x > -4.5 && wields === "grapple-gun"),
  );
  assert.match(await page.locator(".legend").innerText(), /RB\s*Grapple/);

  assertNoProblems(solo);
});
