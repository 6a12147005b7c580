// The reference as an engine, over plain memory.

import type { Engine } from "../engine.ts";
import { FIRST_PAGES, Heap, PAGE } from "../heap.ts";
import { useMemory } from "../kernel/memory.ts";
import * as reference from "./step.ts";

export function referenceEngine(): Engine {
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
      reference.step(batch, substeps);
    },
    clip(rope) {
      useMemory(heap);
      reference.clip(rope);
    },
  };
}
