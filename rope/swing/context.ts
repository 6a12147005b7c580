import type { Input } from "../../net/mod.ts";
import type { Bodies, PhysicsWorld } from "../../physics/mod.ts";
import type { RideContext } from "../riding/mod.ts";
import type { SwingPreset } from "./api.ts";
import type { Wraps } from "./wraps.ts";

/** What the parts of `swings()` share. */
export interface SwingContext extends RideContext {
  readonly bodies: Bodies;
  readonly physics: PhysicsWorld;
  readonly wraps: Wraps;
  /** For every rope preset whose mode is `swing` or `grapple`. */
  readonly presets: ReadonlyMap<string, SwingPreset>;
  readonly input: Input<{ readonly reel: number }>;
}
