// What runs a step: the WebAssembly kernel, the TypeScript reference, or the first that can start.

import { RopekitError } from "../../common/mod.ts";
import type { Heap } from "./storage/heap.ts";

/** One way to run the solver: `wasmEngine` or `typescriptEngine`. */
export interface RopeEngine {
  /** What a world that runs on it gives as its `engine`. */
  readonly name: "wasm" | "typescript";
  /** @internal Throws where it cannot run. */
  start(): Kernel;
}

export interface Steps {
  /**
   * Advances the four ropes of the batch at this address, by the heap's `STEP_SECONDS`. Returns one
   * bit for each lane whose rope is gentle: limp, lightly taut, and with nothing in reach.
   */
  step(batch: number, substeps: number): number;
  /** The same with no substeps. It leaves a rope as it was unless it stays gentle throughout. */
  glide(batch: number): number;
  /** Takes one rope's velocities as whole moves, and shortens those that a collider would stop. */
  clip(rope: number): void;
}

/** An engine that has started, with one world's memory. */
export interface Kernel extends Steps {
  readonly name: RopeEngine["name"];
  readonly heap: Heap;
}

export function startFirst(engines: readonly RopeEngine[]): Kernel {
  let cause: unknown;
  for (const engine of engines) {
    try {
      return engine.start();
    } catch (error) {
      cause = error;
    }
  }

  const message = "The rope solver needs WebAssembly with SIMD, which did not start here. Allow " +
    "'wasm-unsafe-eval', or pass engines: [wasmEngine, typescriptEngine], from ropekit/solver.";
  throw new RopekitError("unavailable", message, { cause });
}
