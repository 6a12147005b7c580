// The example in docs/react.md, in a Vite project of its own.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { browserTest, freePort, launchChromium, until } from "../e2e/harness/mod.ts";
import { checkTypes, run, WITH_REACT } from "./projects.ts";
import { startSignalling, startVite, viteOf } from "./servers.ts";

const PAGE = readFileSync(new URL("../../docs/react.md", import.meta.url), "utf8");

function writeExample(port = 8787) {
  for (const [, name, text] of PAGE.matchAll(/^`(\S+)`:\n\n```.*\n([^]*?)```/gm)) {
    writeFileSync(join(WITH_REACT, name), text.replaceAll("8787", port));
  }
}

function edit(name, from, to) {
  const path = join(WITH_REACT, name);
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
}

/** Gives a page `drawn()`, through the hook that three.js offers to developer tools. */
function watchScenes() {
  const scenes = [];
  globalThis.__THREE_DEVTOOLS__ = new EventTarget();
  __THREE_DEVTOOLS__.addEventListener("observe", ({ detail }) => {
    if (detail.isScene) scenes.push(detail);
  });

  globalThis.drawn = () => {
    const meshes = [];
    scenes.findLast((scene) => scene.children.length > 0)?.traverseVisible((object) => {
      if (object.isMesh) meshes.push(object);
    });
    const placesOf = (type) =>
      meshes.filter(({ geometry }) => geometry.type === type).map(({ parent }) => ({
        ...parent.position,
      }));
    const crates = placesOf("BoxGeometry"), pawns = placesOf("CapsuleGeometry");
    return { crates, pawns, hasRope: meshes.length > crates.length + pawns.length };
  };
}

async function open(browser, url, port) {
  const { page, problems } = await browser.open("about:blank");
  const counts = { loads: 0, sessions: 0 };
  page.on("domcontentloaded", () => counts.loads++);
  page.on("websocket", (socket) => socket.url().includes(`:${port}`) && counts.sessions++);
  await page.addInitScript(watchScenes);
  await page.goto(url);

  const read = (script) => page.evaluate(script).catch(() => undefined);
  const says = (text) =>
    until(`"${text}"`, async () => await read("document.querySelector('p')?.textContent") === text);
  const draws = (what, holds) =>
    until(what, async () => {
      const drawn = await read("drawn()");
      return drawn && holds(drawn);
    });
  return { page, problems, counts, says, draws };
}

/** One window holds a key until another draws a pawn a metre further to that side. */
async function walk(key, walker, watcher) {
  const along = ({ pawns }) => pawns.reduce((sum, { x }) => sum + (key === "d" ? x : -x), 0);
  const start = along(await watcher.page.evaluate("drawn()"));
  await walker.page.keyboard.down(key);
  await watcher.draws("the walk", (drawn) => along(drawn) > start + 1);
  await walker.page.keyboard.up(key);
}

/** Two windows meet, and `more` goes on from there. */
async function play(mode, more) {
  const port = freePort();
  writeExample(port);
  if (mode === "preview") await run(WITH_REACT, "node", viteOf(WITH_REACT), "build");
  await using _signalling = await startSignalling(WITH_REACT, port);
  await using vite = await startVite(WITH_REACT, mode);
  await using browser = await launchChromium();

  const host = await open(browser, vite.url, port);
  await host.says("1 playing, hosted here");
  const guest = await open(browser, host.page.url(), port);
  await guest.says("2 playing");
  await host.says("2 playing, hosted here");

  for (const each of [host, guest]) {
    await each.draws(
      "the crate on its rope, and two pawns",
      ({ crates, pawns, hasRope }) => crates[0]?.z < -1.9 && pawns.length === 2 && hasRope,
    );
  }
  await walk("d", guest, host);
  await more(host, guest);

  const problems = [...host.problems, ...guest.problems];
  // The tabs began blank, so the two servers count as other origins. The page has no icon.
  const isExpected = (problem) =>
    /^outside request: \w+:\/\/127\.0\.0\.1:|status of 404/.test(problem);
  assert.deepEqual(problems.filter((problem) => !isExpected(problem)), []);
}

Deno.test("the React example passes tsc without skipLibCheck", async () => {
  writeExample();
  await checkTypes(WITH_REACT, "--jsx", "react-jsx", "main.tsx");
});

browserTest(
  "the React example plays in development, and a hot reload keeps its room",
  () =>
    play("dev", async (host, guest) => {
      edit("app.tsx", "${players.length} ", "${players.length} are ");
      await host.says("2 are playing, hosted here");
      await guest.says("2 are playing");
      await walk("a", guest, host);
      // Neither StrictMode nor the edit opened a second room.
      for (const { counts } of [host, guest]) assert.deepEqual(counts, { loads: 1, sessions: 1 });

      await guest.page.close({ runBeforeUnload: true });
      edit("room.ts", /-2\)/g, "-5)");
      await host.draws("the edited level", ({ crates, pawns }) => crates[0]?.z < -4.9 && pawns[0]);
      await host.says("1 are playing, hosted here");
      assert.equal(host.counts.loads, 1);
    }),
);

browserTest(
  "the React example plays when built, and outlives its host",
  () =>
    play("preview", async (host, guest) => {
      await host.page.close({ runBeforeUnload: true });
      await guest.says("1 playing, hosted here");
      await walk("a", guest, guest);
    }),
);
