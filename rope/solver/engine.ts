// The two things that can run a step: the WebAssembly kernel, and the TypeScript reference.

import { RopekitError } from "../../common/mod.ts";
import { readEmbedded } from "./embedding.ts";
import { FIRST_PAGES, Heap } from "./heap.ts";
import { COMMON_BYTES, KERNEL } from "./kernel.generated.ts";

interface Steps {
  /** Advances the four ropes of the batch at this address, by the heap's `STEP_SECONDS`. */
  step(batch: number, substeps: number): void;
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

/** The kernel's WebAssembly binary. */
export function kernelBytes(): Uint8Array<ArrayBuffer> {
  return readEmbedded(KERNEL, COMMON_BYTES);
}

async function kernelEngine(): Promise<Engine> {
  const module = await (compiled ??= WebAssembly.compile(kernelBytes()));
  const memory = new WebAssembly.Memory({ initial: FIRST_PAGES });
  return engineOf(await WebAssembly.instantiate(module, { env: { memory } }), memory);
}

export function engineOf({ exports }: WebAssembly.Instance, memory: WebAssembly.Memory): Engine {
  const heap = new Heap((pages) => {
    memory.grow(pages);
    return memory.buffer;
  });
  const { step, clip } = exports as WebAssembly.Exports & Steps;
  return { name: "wasm", heap, step, clip };
}

/** Loaded on demand, so that a page that runs the kernel never fetches it. */
async function referenceEngine(): Promise<Engine> {
  return (await import("./reference/engine.ts")).referenceEngine();
}
