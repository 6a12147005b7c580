import assert from "node:assert/strict";
import { STRICT_POLICY } from "../../../examples/serve.ts";
import type { Transport } from "../../../net/transport/transport.ts";
import { webrtc } from "../../../net/webrtc/mod.ts";
import {
  browserTest,
  launchChromium,
  launchFirefox,
  programTest,
  servePage,
  type Tab,
  until,
} from "../../e2e/harness/mod.ts";
import { PLAYER_PAGE } from "./meeting.ts";

/** The page's own. */
declare const transport: Transport;

const POLICIES = {
  "that may start a blob worker": STRICT_POLICY,
  "that may start neither a blob worker nor WebAssembly": "default-src 'self'",
};

/** Starts the page's clock, and beside it a plain timer that asks for the same rate. */
function startCounting({ page }: Tab): Promise<void> {
  return page.evaluate(() => {
    const counts = { pulses: 0, timers: 0, suspends: 0 };
    setInterval(() => counts.timers++, 1000 / 60);

    const stop = transport.clock.start({
      pulse: () => counts.pulses++,
      suspend: () => transport.memory.set("suspends", String(++counts.suspends)),
    });
    Object.assign(globalThis, { counts, stop });
  });
}

function counts({ page }: Tab): Promise<{ pulses: number; timers: number; suspends: number }> {
  return page.evaluate("({ ...counts })");
}

/** The clock's pulses while the page's own timer rings twice. */
async function pulsesPerTwoTimers(tab: Tab): Promise<number> {
  const after = (timers: number) =>
    until("the page's timer", async () => {
      const now = await counts(tab);
      return now.timers >= timers && now;
    });

  const start = await after((await counts(tab)).timers + 1);
  const end = await after(start.timers + 2);
  return 2 * (end.pulses - start.pulses) / (end.timers - start.timers);
}

for (
  const [program, launch] of [["chromium", launchChromium], ["firefox", launchFirefox]] as const
) {
  programTest(`the clock is not throttled in a hidden ${program} tab`, [program], async (test) => {
    await using browser = await launch();

    for (const [name, policy] of Object.entries(POLICIES)) {
      await test.step(name, async () => {
        await using site = await servePage(PLAYER_PAGE, { policy });
        const tab = await browser.open(site.url);
        await startCounting(tab);

        await tab.hide();

        // About 120. It is 2 if the clock is throttled as the timer is, and also if neither is.
        await until(
          "the clock to outrun the timer",
          async () => await pulsesPerTwoTimers(tab) > 30,
        );
        assert.equal((await counts(tab)).suspends, 0);
        await tab.page.close();
      });
    }
  });
}

browserTest(
  "a page suspends on freezing and unloading, and its memory outlives a reload",
  async () => {
    await using site = await servePage(PLAYER_PAGE);
    await using browser = await launchChromium();
    const [tab, other] = await Promise.all([browser.open(site.url), browser.open(site.url)]);
    const remembered = ({ page }: Tab) => page.evaluate(() => transport.memory.get("suspends"));
    await startCounting(tab);

    const devtools = await tab.page.context().newCDPSession(tab.page);
    await devtools.send("Page.setWebLifecycleState", { state: "frozen" });
    await devtools.send("Page.setWebLifecycleState", { state: "active" });
    assert.equal(await remembered(tab), "1");

    await tab.page.reload();
    assert.deepEqual([await remembered(tab), await remembered(other)], ["2", undefined]);
  },
);

browserTest("a phone suspends on being hidden, until its clock is stopped", async () => {
  await using site = await servePage(PLAYER_PAGE);
  await using browser = await launchChromium();
  const tab = await browser.open(site.url);
  const devtools = await tab.page.context().newCDPSession(tab.page);
  await devtools.send("Emulation.setUserAgentOverride", { userAgent: "Mozilla/5.0 (Android 15)" });
  await startCounting(tab);

  await tab.hide();
  await tab.page.evaluate("stop()");
  const stopped = await counts(tab);
  await tab.show();
  await tab.hide();

  const { pulses, suspends } = await counts(tab);
  assert.deepEqual({ pulses, suspends }, { pulses: stopped.pulses, suspends: 1 });
});

Deno.test("in Deno the clock pulses until a pulse stops it", async () => {
  const { clock } = webrtc({ server: "http://127.0.0.1" });
  let pulses = 0;

  const stop = clock.start({ pulse: () => ++pulses === 3 && stop(), suspend: assert.fail });
  await until("three pulses", () => pulses >= 3);
  await new Promise((resolve) => setTimeout(resolve, 100));

  assert.equal(pulses, 3);
});

browserTest("a hidden Chromium tab gets no frames, so only the clock can run a room", async () => {
  await using site = await servePage(PLAYER_PAGE);
  await using browser = await launchChromium();
  const tab = await browser.open(site.url);
  await tab.hide();
  await startCounting(tab);

  await tab.page.evaluate("requestAnimationFrame(() => globalThis.drawn = true)");
  await until("30 pulses", async () => (await counts(tab)).pulses >= 30);

  assert.equal(await tab.page.evaluate("globalThis.drawn"), undefined);
  assert.deepEqual(tab.problems, []);
});
