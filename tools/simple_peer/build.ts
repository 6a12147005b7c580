// simple-peer for browsers, built from its own source without Node's streams and buffers. Those are
// four fifths of the prebuilt file that the library's source names, and a link uses neither.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { bundle } from "../bundle.ts";
import { STAND_INS } from "./stand_ins.ts";

const PACKAGE = `npm:simple-peer@${manifest.dependencies["simple-peer"]}`;

/** The built module, and how to have `deno bundle` take it in place of the prebuilt file. */
export interface LeanPeer {
  path: string;
  bundleFlag: string;
}

/** Writes the module into the folder `scratch`. */
export async function buildLeanPeer(scratch: string): Promise<LeanPeer> {
  function write(name: string, text: string): string {
    writeFileSync(join(scratch, name), text);
    return join(scratch, name);
  }

  const open = await bundle([
    ...Object.keys(STAND_INS).map((name) => `--external=${name}`),
    write("peer_entry.js", `export { default } from "${PACKAGE}";`),
  ]);

  // For what it was told to leave out, the bundle calls whatever `require` is in scope.
  const closed = write(
    "peer_closed.js",
    `import { STAND_INS } from "${import.meta.resolve("./stand_ins.ts")}";
    function require(name) { return STAND_INS[name]; }
    ${new TextDecoder().decode(open)}`,
  );
  const path = write("simple_peer.js", new TextDecoder().decode(await bundle([closed])));

  const imports = { [`${PACKAGE}/simplepeer.min.js`]: pathToFileURL(path).href };
  const importMap = write("peer_imports.json", JSON.stringify({ imports }));
  return { path, bundleFlag: `--import-map=${importMap}` };
}
