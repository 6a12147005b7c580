// Importing this gives a test file its own copy of each native addon that it goes on to load.
//
// `deno test` runs every file in a runtime of its own, but all in one process. node-datachannel
// keeps handles into its first runtime in static variables, and crashes when a second one loads it.

import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { watchChannels } from "./native_channels.ts";

const { extensions } = createRequire(import.meta.url);
const loadAddon = extensions[".node"];

extensions[".node"] = (module, path) => {
  const folder = mkdtempSync(join(tmpdir(), "ropekit-addon-"));
  const copy = join(folder, basename(path));
  copyFileSync(path, copy);

  try {
    loadAddon(module, copy);
    if (basename(path) === "node_datachannel.node") watchChannels(module.exports);
  } finally {
    // Windows does not let go of a loaded library.
    if (Deno.build.os !== "windows") rmSync(folder, { recursive: true });
  }
};
