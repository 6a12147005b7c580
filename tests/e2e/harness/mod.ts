/**
 * Tests with real browsers and real programs.
 *
 * ```ts ignore
 * browserTest("the page greets", async () => {
 *   await using site = await servePage(new URL("./greeting.page.ts", import.meta.url));
 *   await using browser = await launchChromium();
 *   const tab = await browser.open(site.url);
 *
 *   await tab.page.getByText("Hello").waitFor();
 *   assert.deepEqual(tab.problems, []);
 * });
 * ```
 *
 * Run them with `deno task test <path>`, which gives them a network of their own.
 *
 * @module
 */

import "./own_addon.ts";

export { type Browser, launchChromium, launchFirefox, type Page } from "./browser.ts";
export { startCoturn } from "./coturn.ts";
export { freePort, TEST_ADDRESS } from "./network.ts";
export { keepPicture } from "./pictures.ts";
export { browserTest, findProgram, type Program, programTest, startProgram } from "./programs.ts";
export { servePage } from "./site.ts";
export type { Tab } from "./tab.ts";
export { until } from "./until.ts";
export { openInWebKit } from "./webkit.ts";
