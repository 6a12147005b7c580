import assert from "node:assert/strict";
import { browserTest, launchChromium, servePage } from "../e2e/harness/mod.ts";

browserTest("a browser bundle finds the wasm beside it, under a strict policy", async () => {
  await using site = await servePage(new URL("./ammo_bundle.page.ts", import.meta.url));
  await using browser = await launchChromium();
  const tab = await browser.open(site.url);

  await tab.page.getByText("Rests at 0.50").waitFor();
  assert.deepEqual(tab.problems, []);
});
