// What a game downloads, minified and gzipped, without engines and three.js. A kilobyte is 1,024 bytes.

import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { bundle } from "../../../tools/bundle.ts";
import { buildLeanPeer } from "../../../tools/simple_peer/build.ts";

const EXTERNAL = [
  "--external=npm:ammojs-typed@*",
  "--external=npm:@dimforge/rapier3d-compat@*",
  "--external=npm:three@*",
];

/** One bundle, with everything that could be loaded later inlined. */
async function kilobytes(entry, ...flags) {
  const code = await bundle([
    ...EXTERNAL,
    ...flags,
    fileURLToPath(new URL(entry, import.meta.url)),
  ]);
  return gzipSync(code, { level: 9 }).length / 1024;
}

/** With the build of simple-peer that the npm package and the browser bundles hold. */
async function packaged(entry) {
  const scratch = await Deno.makeTempDir({ prefix: "ropekit-size-" });
  try {
    return await kilobytes(entry, (await buildLeanPeer(scratch)).bundleFlag);
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

export async function run() {
  return {
    solverKb: await kilobytes("solver.entry.ts"),
    solverWithBothEnginesKb: await kilobytes("../../../rope/solver/mod.ts"),
    coreKb: await kilobytes("core.entry.ts"),
    corePackagedKb: await packaged("core.entry.ts"),
    coreWithoutLibrariesKb: await kilobytes("core.entry.ts", "--external=npm:*"),
    ammoAdapterKb: await kilobytes("../../../physics/ammo/mod.ts"),
    rapierAdapterKb: await kilobytes("../../../physics/rapier/mod.ts"),
    threeViewKb: await kilobytes("../../../rope/view/mod.ts"),
    everyFeatureKb: await kilobytes("../../../mod.ts"),
  };
}
