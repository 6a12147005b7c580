// The two things that can run a step: the WebAssembly kernel, and the TypeScript reference.

import { RopekitError } from "../../common/mod.ts";
import { FIRST_PAGES, Heap, PAGE } from "./heap.ts";
import { KERNEL } from "./kernel.generated.ts";
import { useMemory } from "./kernel/memory.ts";
import * as reference from "./reference/step.ts";

interface Steps {
  /** Advances the four ropes of the batch at this address. */
  step(batch: number, seconds: number, substeps: number): void;
  /** Takes one rope's velocities as whole moves, and shortens those that a collider would stop. */
  clip(rope: number): void;
}

export interface Engine extends Steps {
  readonly name: "wasm" | "typescript";
  readonly heap: Heap;
}

let compiled: Promise<WebAssembly.Module> | undefined;

export async function loadEngine(choice: "auto" | Engine["name"]): Promise<Engine> {
  if (choice === "typescript") return referenceEngine();
  try {
    return await kernelEngine();
  } catch (cause) {
    if (choice === "auto") return referenceEngine();
    const message = 'WebAssembly with SIMD is forbidden or missing here. Use engine "auto".';
    throw new RopekitError("unavailable", message, { cause });
  }
}

async function compileKernel(): Promise<WebAssembly.Module> {
  const packed = new Blob([Uint8Array.from(atob(KERNEL), (byte) => byte.charCodeAt(0))]);
  const unpacked = packed.stream().pipeThrough(new DecompressionStream("deflate-raw"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

async function kernelEngine(): Promise<Engine> {
  const module = await (compiled ??= compileKernel());
  const memory = new WebAssembly.Memory({ initial: FIRST_PAGES });
  const { exports } = await WebAssembly.instantiate(module, { env: { memory } });

  const heap = new Heap((pages) => {
    memory.grow(pages);
    return memory.buffer;
  });
  const { step, clip } = exports as WebAssembly.Exports & Steps;
  return { name: "wasm", heap, step, clip };
}

function referenceEngine(): Engine {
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
    step(batch, seconds, substeps) {
      useMemory(heap);
      reference.step(batch, seconds, substeps);
    },
    clip(rope) {
      useMemory(heap);
      reference.clip(rope);
    },
  };
}
