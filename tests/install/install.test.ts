import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveExamples } from "../../examples/serve.ts";
import { browserTest, launchChromium, TEST_ADDRESS, until } from "../e2e/harness/mod.ts";
import { checkTypes, FROM_GIT, FROM_TARBALL, run, SOURCE } from "./projects.ts";
import { startVite, viteOf } from "./servers.ts";

const PLAYED = { route: "direct", accepted: true, ropeIsGone: [true, true], players: [2, 2] };

function program(kit, engine, link, ending) {
  return `import * as kit from "${kit}";
    import * as engine from "${engine}";
    import { play } from "./play.js";
    const played = play(kit, engine, ${link});
    ${ending}`;
}

/** Plays in a process of its own, which must then exit by itself. */
async function playInProcess(folder, command, kit, engine) {
  await using server = await serveExamples({ port: 0 });
  const link = JSON.stringify({ server: server.url, bindAddress: TEST_ADDRESS });
  writeFileSync(
    join(folder, "game.js"),
    program(kit, engine, link, "console.log(JSON.stringify(await played));"),
  );
  return JSON.parse(await run(folder, ...command, "game.js"));
}

function writePage(folder, kit, engine, server, more = "") {
  const ending = `${more}
    played.then((outcome) => globalThis.outcome = outcome, (error) => globalThis.outcome = error.message);`;
  writeFileSync(join(folder, "game.js"), program(kit, engine, `{ server: ${server} }`, ending));
  writeFileSync(
    join(folder, "index.html"),
    '<!doctype html><link rel="icon" href="/favicon.ico"><script type="module" src="./game.js"></script>',
  );
}

async function playInBrowser(url) {
  await using browser = await launchChromium();
  const tab = await browser.open(url);
  // Vite reloads the page when it has bundled a dependency that it found late.
  const read = () => tab.page.evaluate(() => globalThis.outcome).catch(() => undefined);
  return { outcome: await until("the game to end", read), problems: tab.problems };
}

async function playInVite(engine, ...mode) {
  await using server = await serveExamples({ port: 0 });
  const view =
    'import { createRopeView } from "ropekit/three"; globalThis.createRopeView = createRopeView;';
  writePage(FROM_TARBALL, "ropekit", `ropekit/${engine}`, JSON.stringify(server.url), view);
  if (mode[0] === "preview") await run(FROM_TARBALL, "node", viteOf(FROM_TARBALL), "build");

  await using vite = await startVite(FROM_TARBALL, ...mode);
  return (await playInBrowser(vite.url)).outcome;
}

/** A folder of static files: the browser bundles, and a page that imports them. */
async function playInPlainPage(policy, change = (_folder) => {}) {
  const root = join(SOURCE, "..", "plain"), folder = join(root, "playground");
  cpSync(join(FROM_TARBALL, "node_modules/ropekit/dist/browser"), join(folder, "ropekit"), {
    recursive: true,
  });
  cpSync(join(FROM_TARBALL, "play.js"), join(folder, "play.js"));
  writePage(folder, "./ropekit/ropekit.js", "./ropekit/ammo.js", "location.origin");
  change(folder);

  await using site = await serveExamples({ port: 0, root, policy });
  return await playInBrowser(site.url);
}

/** Text that each engine's own code has, and that of the kit's back end for it. */
const MARKS = {
  ammo: ["btDiscreteDynamicsWorld", "ammoPhysics.world needs"],
  rapier: ["rawrigidbodyset_new", "rapierPhysics.world has been freed"],
};

/** These files hold one engine, and nothing of the other. */
function assertOneEngine(paths, engine) {
  const code = paths.map((path) => readFileSync(path, "latin1")).join("\n");
  const found = Object.values(MARKS).flat().filter((mark) => code.includes(mark));
  assert.deepEqual(found, MARKS[engine]);
  if (engine !== "ammo") assert.deepEqual(paths.filter((path) => path.endsWith(".wasm")), []);
}

const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

/** The scripts in a folder hold simple-peer, and not Node's streams. */
function assertLeanPeer(folder) {
  const code = readdirSync(folder).filter((name) => name.endsWith(".js"))
    .map((name) => readFileSync(join(folder, name), "utf8")).join("\n");
  assert.ok(code.includes("ERR_WEBRTC_SUPPORT"));
  assert.ok(!code.includes("ERR_STREAM_WRITE_AFTER_END"));
}

Deno.test("Deno plays with mod.ts imported by URL, with no import map", async () => {
  await using files = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const headers = { "content-type": "application/typescript" };
    return new Response(readFileSync(join(SOURCE, new URL(url).pathname)), { headers });
  });
  const origin = `http://127.0.0.1:${files.addr.port}`, folder = join(SOURCE, "..", "by-url");
  cpSync(join(SOURCE, "tests/install/play.js"), join(folder, "play.js"));

  const deno = [Deno.execPath(), "run", "-A", "--no-config", `--reload=${origin}`];
  for (const engine of ["ammo", "rapier"]) {
    const modules = [`${origin}/mod.ts`, `${origin}/physics/${engine}/mod.ts`];
    assert.deepEqual(await playInProcess(folder, deno, ...modules), PLAYED);
  }
});

Deno.test("Node plays with the tarball installed", async () => {
  assert.deepEqual(await playInProcess(FROM_TARBALL, ["node"], "ropekit", "ropekit/ammo"), PLAYED);
});

Deno.test("Node plays on Rapier, where the project has installed it", async () => {
  assert.deepEqual(
    await playInProcess(FROM_TARBALL, ["node"], "ropekit", "ropekit/rapier"),
    PLAYED,
  );

  assert.ok(!existsSync(join(FROM_GIT, "node_modules/@dimforge")));
  await assert.rejects(
    playInProcess(FROM_GIT, ["node"], "ropekit", "ropekit/rapier"),
    /Install @dimforge\/rapier3d-compat/,
  );
});

Deno.test("Node plays with the package installed from a git URL", async () => {
  assert.deepEqual(await playInProcess(FROM_GIT, ["node"], "ropekit", "ropekit/ammo"), PLAYED);
});

Deno.test("the tarball's types check a right program and refuse a wrong one", async () => {
  const exports = ["extend", "ammo", "rapier", "solver", "three", "overlay", "voice", "testing"]
    .map((
      name,
    ) => `import "ropekit/${name}";`);
  writeFileSync(
    join(FROM_TARBALL, "typed.ts"),
    `${exports.join("\n")}
    import { type BodyId, carry, hostRoom } from "ropekit";
    declare const crate: BodyId;
    const room = await hostRoom({ game: "typed@1", features: [carry()] });
    const result = await room.carry.grab(crate).result;
    result.reason === "already-held";
    // @ts-expect-error A grab cannot give this reason.
    result.reason === "already-cut";
    // @ts-expect-error The room has no such feature.
    room.ziplines;`,
  );

  await checkTypes(FROM_TARBALL, "typed.ts");
});

Deno.test("a game's own ammo.js fits the tarball's types, which are not `any`", async () => {
  writeFileSync(
    join(FROM_TARBALL, "own_ammo.ts"),
    `import Ammo from "ammojs-typed/wasm";
    import { ammoPhysics } from "ropekit/ammo";
    declare const ammo: typeof Ammo, world: Ammo.btDiscreteDynamicsWorld;
    const physics = await ammoPhysics({ ammo, world });
    const same: [typeof ammo, typeof world] = [physics.ammo, physics.rawWorld];
    // @ts-expect-error Bullet's world has no such method.
    physics.rawWorld.stepSimulations();`,
  );
  // This game names ammojs-typed's own declarations, which TypeScript 7 refuses.
  await checkTypes(FROM_TARBALL, "--skipLibCheck", "own_ammo.ts");
});

browserTest(
  "a plain game needs neither React nor Rapier, and ships no part that it does not list",
  async () => {
    const installed = readdirSync(join(FROM_GIT, "node_modules"));
    assert.deepEqual(installed.filter((name) => /react|dimforge|three/.test(name)), []);

    writeFileSync(
      join(FROM_GIT, "typed.ts"),
      ["ropekit", "ropekit/ammo", "ropekit/voice"].map((name) => `import "${name}";`).join("\n"),
    );
    await checkTypes(FROM_GIT, "typed.ts");

    await using server = await serveExamples({ port: 0 });
    writePage(FROM_GIT, "ropekit", "ropekit/ammo", JSON.stringify(server.url));
    await run(FROM_GIT, "node", viteOf(FROM_GIT), "build", "--sourcemap");
    await using vite = await startVite(FROM_GIT, "preview");
    assert.deepEqual((await playInBrowser(vite.url)).outcome, PLAYED);

    const shipped = filesIn(join(FROM_GIT, "dist/assets")).filter((path) =>
      path.endsWith(".js.map")
    )
      .flatMap((path) => JSON.parse(readFileSync(path, "utf8")).sources)
      .map((path) => path.split("node_modules/").at(-1));
    assert.ok(shipped.some((path) => path.startsWith("ropekit/dist/lib/rope/")));
    assert.deepEqual(shipped.filter((path) => /react|voice|rapier|three/.test(path)), []);
  },
);

browserTest("a Vite project plays in development", async () => {
  assert.deepEqual(await playInVite("ammo"), PLAYED);
});

browserTest("a Vite project plays when built", async () => {
  assert.deepEqual(await playInVite("ammo", "preview"), PLAYED);
  assertLeanPeer(join(FROM_TARBALL, "dist/assets"));
  assertOneEngine(filesIn(join(FROM_TARBALL, "dist/assets")), "ammo");
});

browserTest("a Vite project plays on Rapier, and ships nothing of ammo.js", async () => {
  assert.deepEqual(await playInVite("rapier"), PLAYED);
  assert.deepEqual(await playInVite("rapier", "preview"), PLAYED);
  assertOneEngine(filesIn(join(FROM_TARBALL, "dist/assets")), "rapier");
});

browserTest("a plain page plays on Rapier, under a strict policy", async () => {
  const { outcome, problems } = await playInPlainPage(
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
    (folder) => writePage(folder, "./ropekit/ropekit.js", "./ropekit/rapier.js", "location.origin"),
  );
  assert.deepEqual(outcome, PLAYED);
  assert.deepEqual(problems.filter((problem) => !/worker/i.test(problem)), []);
});

Deno.test("the browser bundle of one engine loads nothing of the other", () => {
  const folder = join(FROM_TARBALL, "node_modules/ropekit/dist/browser");
  for (const engine of Object.keys(MARKS)) {
    const loaded = new Set(
      ["ropekit.js", "extend.js", `${engine}.js`].map((name) => join(folder, name)),
    );
    for (const path of loaded) {
      const imports = readFileSync(path, "utf8").matchAll(/(?:from|import)\(?"(\.\/[^"]+\.js)"/g);
      for (const [, name] of imports) loaded.add(join(folder, name));
    }
    assertOneEngine([...loaded], engine);
  }
});

browserTest("a plain page plays with no bundler", async () => {
  assert.deepEqual(await playInPlainPage(""), { outcome: PLAYED, problems: [] });
  assertLeanPeer(join(FROM_TARBALL, "node_modules/ropekit/dist/browser"));
});

browserTest("a plain page whose direct link fails plays through the relay", async () => {
  // With no TURN server, this policy leaves WebRTC no route.
  const server = 'location.origin, iceTransportPolicy: "relay"';
  const played = await playInPlainPage(
    "",
    (folder) => writePage(folder, "./ropekit/ropekit.js", "./ropekit/ammo.js", server),
  );
  assert.deepEqual(played, { outcome: { ...PLAYED, route: "relay" }, problems: [] });
});

browserTest("a page plays under a policy of 'self' and 'wasm-unsafe-eval' alone", async () => {
  const { outcome, problems } = await playInPlainPage(
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
  );
  assert.deepEqual(outcome, PLAYED);
  // The browser reports the worker that the clock tries first. The clock then keeps time without it.
  assert.deepEqual(problems.filter((problem) => !/worker/i.test(problem)), []);
});

browserTest("a page without ammo.js's wasm is told what to set", async () => {
  const { outcome } = await playInPlainPage(
    "",
    (folder) => rmSync(join(folder, "ropekit/ammo.wasm.wasm")),
  );
  assert.match(outcome, /ammo\.wasm\.wasm gave status 404[^]*ammoPhysics\(\{ wasm \}\)/);
});
