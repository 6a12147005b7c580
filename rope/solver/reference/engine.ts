// The reference as an engine, over plain memory.

import type { Kernel, RopeEngine } from "../engine.ts";
import { FIRST_PAGES, Heap, PAGE } from "../storage/heap.ts";
import { useMemory } from "../kernel/memory.ts";
import * as reference from "./step.ts";

/**
 * The same solver in plain TypeScript, for where WebAssembly is forbidden. It is many times slower,
 * and only a bundle that imports it holds it.
 */
export const typescriptEngine: RopeEngine = { name: "typescript", start };

function start(): Kernel {
  let bytes = new Uint8Array(FIRST_PAGES * PAGE);
  const heap = new Heap((pages) => {
    const grown = new Uint8Array(bytes.length + pages * PAGE);
    grown.set(bytes);
    bytes = grown;
    return grown.buffer;
  });

  return {
    name: "typescript",
    heap,
    step(batch, substeps) {
      useMemory(heap);
      return reference.step(batch, substeps);
    },
    glide(batch) {
      useMemory(heap);
      return reference.glide(batch);
    },
    clip(rope) {
      useMemory(heap);
      reference.clip(rope);
    },
  };
}
