// What a game downloads, minified and gzipped, without ammo.js and three.js. Each figure is one
// bundle with everything that could be loaded later inlined. A kilobyte is 1,024 bytes.

import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { bundle } from "../../../tools/bundle.ts";

async function kilobytes(entry: string): Promise<number> {
  const path = fileURLToPath(new URL(entry, import.meta.url));
  const code = await bundle(["--external=npm:ammojs-typed@*", "--external=npm:three@*", path]);
  return gzipSync(code, { level: 9 }).length / 1024;
}

export async function run() {
  return {
    solverKb: await kilobytes("solver.entry.ts"),
    coreKb: await kilobytes("core.entry.ts"),
    ammoAdapterKb: await kilobytes("../../../physics/ammo/mod.ts"),
    threeViewKb: await kilobytes("../../../rope/view/mod.ts"),
    everyFeatureKb: await kilobytes("../../../mod.ts"),
  };
}
