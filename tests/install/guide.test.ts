import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { browserTest, freePort, launchChromium, until } from "../e2e/harness/mod.ts";
import { checkTypes, FROM_TARBALL } from "./projects.ts";
import { startSignalling, startVite } from "./servers.ts";

const GUIDE = Deno.readTextFileSync(new URL("../../docs/guide.md", import.meta.url));
const blockOf = (language) => GUIDE.match(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``))[1];

/** Each frame is 16 ms after the last, so none runs two ticks, however slowly the page draws. */
function steadyDisplay() {
  const request = requestAnimationFrame;
  let now = 0;
  globalThis.requestAnimationFrame = (frame) => request(() => frame(now += 16));
}

Deno.test("the guide's main.ts passes tsc without skipLibCheck", async () => {
  writeFileSync(join(FROM_TARBALL, "main.ts"), blockOf("ts"));
  await checkTypes(FROM_TARBALL, "main.ts");
});

browserTest("the guide's game is played by two windows, and outlives its host", async () => {
  const port = freePort(), withPort = (text) => text.replaceAll("8787", port);
  writeFileSync(join(FROM_TARBALL, "index.html"), blockOf("html"));
  writeFileSync(join(FROM_TARBALL, "main.ts"), withPort(blockOf("ts")));

  await using _signalling = await startSignalling(FROM_TARBALL, port);
  await using vite = await startVite(FROM_TARBALL);
  await using browser = await launchChromium();

  const prompted = ({ page }, verb) =>
    until(
      `a prompt to ${verb}`,
      async () => await page.textContent("#prompt").catch(() => "") === verb,
    );
  const host = await browser.open(vite.url);
  await prompted(host, "cut");

  // Vite reloads on every edit, and the room keeps its code.
  const invite = host.page.url();
  await host.page.addInitScript(steadyDisplay);
  await host.page.reload();
  await prompted(host, "cut");
  assert.equal(host.page.url(), invite);

  const guest = await browser.open(invite);
  await prompted(guest, "cut");

  await host.page.keyboard.press("e");
  await host.page.close({ runBeforeUnload: true });

  // The crate has fallen to the floor, 2 m ahead.
  await guest.page.mouse.move(400, 100);
  await guest.page.mouse.down();
  await guest.page.mouse.move(400, 215, { steps: 5 });
  await until("the crate to be in hand", async () => {
    const verb = await guest.page.textContent("#prompt");
    if (verb === "grab" || verb === "cut") await guest.page.keyboard.press("e");
    return verb === "throw";
  });
  const problems = [...host.problems, ...guest.problems];
  assert.deepEqual(problems.filter((problem) => problem.startsWith("uncaught")), []);
});
