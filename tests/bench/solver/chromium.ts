import { findProgram, launchChromium, servePage } from "../../e2e/harness/mod.ts";

/** Jolt's time ÷ ours where games run. It is NaN on a machine without Chromium. */
export async function speedupInChromium(seed) {
  if (!findProgram("chromium")) return NaN;

  await using site = await servePage(new URL("race.page.ts", import.meta.url));
  await using browser = await launchChromium();
  const { page } = await browser.open(site.url);
  await page.waitForFunction(() => "speedup" in globalThis);
  return await page.evaluate((seed) => speedup(seed), seed);
}
