import type { Input } from "../../net/mod.ts";
import type { WrapContext, Wraps } from "./wraps.ts";

/** What the parts of `swings()` share. */
export interface SwingContext extends WrapContext {
  readonly wraps: Wraps;
  readonly input: Input<{ readonly reel: number }>;
}
