// What a game downloads, minified and gzipped, without ammo.js and three.js. A kilobyte is 1,024 bytes.

import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { bundle } from "../../../tools/bundle.ts";

const EXTERNAL = ["--external=npm:ammojs-typed@*", "--external=npm:three@*"];

const pathOf = (entry) => fileURLToPath(new URL(entry, import.meta.url));
const kilobytes = (code) => gzipSync(code, { level: 9 }).length / 1024;

/** One bundle, with everything that could be loaded later inlined. */
async function whole(entry) {
  return kilobytes(await bundle([...EXTERNAL, pathOf(entry)]));
}

/** With code splitting: the files that load before the entry can run. */
async function firstLoad(entry) {
  const folder = await Deno.makeTempDir({ prefix: "ropekit-size-" });
  try {
    await bundle([...EXTERNAL, "--code-splitting", `--outdir=${folder}`, pathOf(entry)]);
    const files = new Set([entry.replace(/ts$/, "js")]);
    let total = 0;
    for (const file of files) {
      const code = await Deno.readTextFile(`${folder}/${file}`);
      for (const [, imported] of code.matchAll(/(?:from|import) ?"\.\/([^"]+)"/g)) {
        files.add(imported);
      }
      total += kilobytes(code);
    }
    return total;
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

export async function run() {
  return {
    solverKb: await whole("solver.entry.ts"),
    solverFirstLoadKb: await firstLoad("solver.entry.ts"),
    coreKb: await whole("core.entry.ts"),
    ammoAdapterKb: await whole("../../../physics/ammo/mod.ts"),
    threeViewKb: await whole("../../../rope/view/mod.ts"),
    everyFeatureKb: await whole("../../../mod.ts"),
  };
}
