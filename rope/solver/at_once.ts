// A world made without waiting, for a room's set-up. It is apart from `mod.ts` because it must hold
// the TypeScript engine ready, which a page that uses the solver alone loads only on demand.

import { readWorldOptions } from "./checks.ts";
import type { RopeWorldOptions } from "./definitions.ts";
import { type Engine, engineOf, kernelBytes } from "./engine.ts";
import { FIRST_PAGES } from "./heap.ts";
import { referenceEngine } from "./reference/engine.ts";
import type { RopeWorld } from "./rope_world.ts";
import { World } from "./world.ts";

let compiled: WebAssembly.Module | undefined;

/** Like `createRopeWorld` with the engine `"auto"`. */
export function createRopeWorldAtOnce(options?: Omit<RopeWorldOptions, "engine">): RopeWorld {
  const settings = readWorldOptions(options);
  return new World(fastestEngine(), settings);
}

function fastestEngine(): Engine {
  try {
    // Chromium compiles up to 8 MB this way. Before version 115 it was 4 KB, and this throws.
    compiled ??= new WebAssembly.Module(kernelBytes());
    const memory = new WebAssembly.Memory({ initial: FIRST_PAGES });
    return engineOf(new WebAssembly.Instance(compiled, { env: { memory } }), memory);
  } catch {
    return referenceEngine();
  }
}
