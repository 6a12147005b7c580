// For the project's own server and build, which copy the wasm beside a bundle. Games do not load this.

import { fileURLToPath } from "node:url";

/** Where ammo.js's wasm is on this machine. */
export async function ammoWasmPath(): Promise<string> {
  // Importing any file of the package puts all of it in the cache.
  await import("npm:ammojs-typed@1.1.0/package.json", { with: { type: "json" } });
  return fileURLToPath(import.meta.resolve("npm:ammojs-typed@1.1.0/ammo.wasm.wasm"));
}
