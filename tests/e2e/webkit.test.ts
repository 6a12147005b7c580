import assert from "node:assert/strict";
import { serveExamples } from "../../examples/serve.ts";
import { launchChromium, openInWebKit, programTest, until } from "./harness/mod.ts";
import { addressOf, assertNoProblems, at, play, Visitor } from "./playground.ts";

/** Opens the playground in WebKit, behind as much of Playwright's page as a `Visitor` reads. */
async function playInWebKit(site, query) {
  await using stack = new AsyncDisposableStack();
  const { evaluate, key } = stack.use(await openInWebKit(addressOf(site, query)));
  const keyboard = { down: (name) => key("keyDown", name), up: (name) => key("keyUp", name) };
  const visitor = new Visitor({ page: { evaluate, keyboard }, problems: [] });

  await evaluate(`addEventListener("error", ({ message }) => globalThis.fault ??= message)`);
  visitor.pawn = await until("a pawn in WebKit", async () => {
    assert.equal(await evaluate(`document.querySelector("[role=alert]")?.innerText`), null);
    return await evaluate("globalThis.room?.pawns.own");
  }, 90);

  const opened = stack.move();
  return Object.assign(visitor, {
    async answer(prompt, name) {
      const prompts = () => evaluate(`document.querySelector(".prompts").innerText`);
      await until(`the prompt "${prompt}"`, async () => (await prompts()).includes(prompt));
      await keyboard.down(name);
      await keyboard.up(name);
    },
    fault: () => evaluate("globalThis.fault"),
    [Symbol.asyncDispose]: () => opened.disposeAsync(),
  });
}

const NEEDS = ["webkit", "xvfb", "chromium"];

programTest(
  "WebKit joins Chromium, cuts and rides, and then takes over as host",
  NEEDS,
  async () => {
    await using site = await serveExamples({ port: 0 });
    await using browser = await launchChromium();
    const host = await play(browser, site, { name: "chromium" });
    await using webkit = await playInWebKit(site, { ...await host.invite("webkit"), overlay: 2 });
    const both = [webkit, host];

    await webkit.hold("s", "a walk", ({ pawns }) => pawns[webkit.pawn].position.z > 5.5);
    await host.bring(webkit, at(-3.5, 0, 0.6));
    await webkit.answer("Cut", "f");
    for (const one of both) {
      await one.sees("the crate fall", ({ hangingCrate }) => hangingCrate.position.y < 0.4);
    }

    for (const one of both) await one.record("ziplines.dismounted");
    await host.bring(webkit, at(4, 0, -4.5));
    await webkit.answer("Ride", "e");
    for (const one of both) await one.hears(["dismounted: reached-end"]);

    const invite = await host.invite("latecomer");
    await host.page.close();
    await webkit.sees("its promotion", ({ isHost }) => isHost);
    const late = await play(browser, site, invite);
    await late.sees(
      "the game so far",
      ({ hangingCrate, pawns }) => hangingCrate.isCut && pawns[webkit.pawn]?.position.z < -30,
    );

    await webkit.bring(late, at(1, 0, 3.3));
    await late.aim(at(1, 0.3, 1.5));
    await late.answer("Pick up", "e");
    await webkit.sees("the hold", ({ pawns }) => pawns[late.pawn].holds);

    assert.equal(await webkit.fault(), null);
    assertNoProblems(host, late);
  },
);
