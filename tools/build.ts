/**
 * `deno task build`: writes what is shipped into `dist/`.
 *
 * - `dist/lib/`: JavaScript with type declarations. `package.json` points here.
 * - `dist/browser/`: bundles for a plain `<script type="module">`, with ammo.js's wasm.
 * - `dist/ropekit-<version>.tgz`: both, as an npm package.
 *
 * @module
 */

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import config from "../deno.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };
import { ammoWasmPath } from "../physics/ammo/wasm_path.ts";
import { bundle, run } from "./bundle.ts";
import { buildLeanPeer, type LeanPeer } from "./simple_peer/build.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const DIST = join(ROOT, "dist");

/** The server is for Deno alone, and React comes only as modules for a bundler. */
const BROWSER_EXPORTS = Object.entries(config.exports)
  .filter(([name]) => !["./server", "./react"].includes(name));

async function writeLibrary(scratch: string): Promise<void> {
  const packed = join(scratch, "packed.tgz");
  await run(Deno.execPath(), ["pack", "--allow-dirty", "--no-source-maps", "--output", packed]);
  await run("tar", ["-xzf", packed, "-C", scratch]);

  // `deno pack` also collects docs and its own manifest, whose versions are ranges.
  const filter = (path: string) => Deno.statSync(path).isDirectory || /\.(js|d\.ts)$/.test(path);
  for (const name of readdirSync(join(scratch, "package"))) {
    if (["docs", "examples", "tests", "tools", ".ci"].includes(name)) continue;
    cpSync(join(scratch, "package", name), join(DIST, "lib", name), { recursive: true, filter });
  }
}

function useInLibrary(peer: LeanPeer): void {
  const folder = join(DIST, "lib", "net", "webrtc"), importer = join(folder, "peer_factory.js");
  const code = readFileSync(importer, "utf8");
  const changed = code.replace('"simple-peer/simplepeer.min.js"', '"./simple_peer.js"');
  if (changed === code) throw new Error(`${importer} does not import simple-peer's prebuilt file.`);

  writeFileSync(importer, changed);
  cpSync(peer.path, join(folder, "simple_peer.js"));
}

/**
 * ammojs-typed's declarations say `declare module Ammo`, which TypeScript refuses from version 6. So
 * the library's name a mended copy. A game's own ammo.js still fits, since the two are alike.
 */
async function mendAmmoTypes(): Promise<void> {
  const folder = join(DIST, "lib", "physics", "ammo"), importer = join(folder, "load.d.ts");
  const code = readFileSync(importer, "utf8");
  const changed = code.replace('"ammojs-typed/wasm"', '"./ammo_types.cjs"');
  if (changed === code) throw new Error(`${importer} does not import ammo.js's types.`);

  const source = dirname(await ammoWasmPath());
  const licence = readFileSync(join(source, "..", "LICENSE.md"), "utf8");
  const types = readFileSync(join(source, "ammo.wasm.d.ts"), "utf8")
    .replace("declare module Ammo", "declare namespace Ammo");

  writeFileSync(importer, changed);
  writeFileSync(
    join(folder, "ammo_types.d.cts"),
    `/* From ammojs-typed.\n\n${licence}*/\n${types}`,
  );
}

async function writeBundles(scratch: string, peer: LeanPeer): Promise<void> {
  const folder = join(DIST, "browser");
  const entries = BROWSER_EXPORTS.map(([name, path]) => {
    const entry = join(scratch, `${name === "." ? "ropekit" : name.slice(2)}.ts`);
    writeFileSync(entry, `export * from "${new URL(`../${path}`, import.meta.url)}";`);
    return entry;
  });

  // Split, so that the bundles share one error class. The page brings its own three.js.
  const flags = ["--code-splitting", "--external=npm:three@*", peer.bundleFlag];
  await bundle([...flags, `--outdir=${folder}`, ...entries]);
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(/"npm:three@[\d.]+"/g, '"three"'));
  }
  cpSync(await ammoWasmPath(), join(folder, "ammo.wasm.wasm"));
}

async function writeTarball(scratch: string): Promise<string> {
  const staged = join(scratch, "tarball", "package");
  for (const path of [...manifest.files, "README.md", "LICENSE"]) {
    cpSync(join(ROOT, path), join(staged, path), { recursive: true });
  }
  // The one script builds a git checkout. A tarball is built already.
  writeFileSync(
    join(staged, "package.json"),
    JSON.stringify({ ...manifest, scripts: undefined }, null, 2),
  );

  const tarball = join(DIST, `${manifest.name}-${manifest.version}.tgz`);
  await run("tar", ["-czf", tarball, "-C", join(scratch, "tarball"), "package"]);
  return tarball;
}

const scratch = await Deno.makeTempDir({ prefix: "ropekit-build-" });
try {
  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(DIST);
  await run(Deno.execPath(), ["run", "-A", "tools/build_kernel.ts"]);
  const peer = await buildLeanPeer(scratch);
  await writeLibrary(scratch);
  useInLibrary(peer);
  await mendAmmoTypes();
  await writeBundles(scratch, peer);
  console.log(`Wrote ${await writeTarball(scratch)}`);
} finally {
  rmSync(scratch, { recursive: true });
}
