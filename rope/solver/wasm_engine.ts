import { readEmbedded } from "./embedding.ts";
import type { Kernel, RopeEngine, Steps } from "./engine.ts";
import { FIRST_PAGES, Heap } from "./storage/heap.ts";
import { COMMON_BYTES, KERNEL } from "./kernel.generated.ts";

/** The WebAssembly SIMD kernel, which steps four ropes at a time. It is the default. */
export const wasmEngine: RopeEngine = { name: "wasm", start };

let compiled: WebAssembly.Module | undefined;

function start(): Kernel {
  // Without waiting, since a room's set-up cannot. Chromium allows that up to 8 MB.
  compiled ??= new WebAssembly.Module(readEmbedded(KERNEL, COMMON_BYTES));
  const memory = new WebAssembly.Memory({ initial: FIRST_PAGES });
  const { exports } = new WebAssembly.Instance(compiled, { env: { memory } });

  const heap = new Heap((pages) => {
    memory.grow(pages);
    return memory.buffer;
  });
  const { step, glide, clip } = exports as WebAssembly.Exports & Steps;
  return { name: "wasm", heap, step, glide, clip };
}
