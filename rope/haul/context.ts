import type { Bodies, PhysicsWorld } from "../../physics/mod.ts";
import type { Targets } from "../../request/mod.ts";
import type { RideContext } from "../riding/mod.ts";
import type { HaulingSettings } from "./settings.ts";

/** What the parts of `hauling()` share. */
export interface HaulContext extends RideContext {
  readonly physics: PhysicsWorld;
  readonly bodies: Bodies;
  readonly targets: Targets;
  readonly settings: HaulingSettings;
}
