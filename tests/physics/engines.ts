// The engines that the kit ships. The conformance suite runs on each.

import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { rapierPhysics } from "../../physics/rapier/mod.ts";

export const ENGINES = { ammo: ammoPhysics, rapier: rapierPhysics };

/** Makes a world for a test that names no engine: ammo.js, or the one that ENGINE names. */
export const createPhysics = ENGINES[Deno.env.get("ENGINE") ?? "ammo"];

/** Runs one test body on each engine. It is given the function that makes a world. */
export function testEngines(name, body) {
  for (const [engine, create] of Object.entries(ENGINES)) {
    Deno.test(`${name} (${engine})`, () => body(create));
  }
}
