import { RopekitError } from "../common/mod.ts";
import { defineFeature, type Feature, type Namespaces } from "../net/mod.ts";
import { targets, type TargetsFeature } from "../request/mod.ts";
import type { Ropes } from "./api.ts";
import { readSettings, type RopesOptions } from "./settings.ts";

/** What `ropes()` returns. */
export type RopesFeature = Feature<"ropes", Ropes, Namespaces<[TargetsFeature]>>;

/** Ropes that hang, bear loads, tear and can be cut, as `room.ropes`. */
export function ropes(options?: RopesOptions): RopesFeature {
  return defineFeature({
    name: "ropes",
    version: 1,
    needs: [targets()],
    settings: readSettings(options),
    setup(): Ropes {
      throw new RopekitError("unavailable", "ropes() has its interface, and does not run yet.");
    },
  });
}
