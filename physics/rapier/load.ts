// Starts Rapier. This is the one file that names the package.

import type Rapier from "npm:@dimforge/rapier3d-compat@0.21.0";
import { RopekitError } from "../../common/mod.ts";

export type { Rapier };

/** A started copy of Rapier. */
export type RapierModule = typeof Rapier;

let started: Promise<RapierModule> | null = null;

/** Starts Rapier once. A failure is not remembered, so a game can try again. */
export function loadRapier(): Promise<RapierModule> {
  return started ??= start().catch((cause) => {
    started = null;
    throw new RopekitError(
      "unavailable",
      `Rapier could not start: ${cause instanceof Error ? cause.message : cause}\n` +
        "Install @dimforge/rapier3d-compat 0.21. A content security policy must allow " +
        "'wasm-unsafe-eval'.",
      { cause },
    );
  });
}

async function start(): Promise<RapierModule> {
  // On demand, so that a game which brings its own build never downloads this one.
  const rapier = await import("npm:@dimforge/rapier3d-compat@0.21.0");
  if (!isStarted(rapier)) await rapier.init();
  return rapier;
}

export function isStarted(rapier: RapierModule): boolean {
  try {
    return typeof rapier.version() === "string";
  } catch {
    return false;
  }
}
