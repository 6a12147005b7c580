import type { Pawns } from "./api.ts";
import type { PawnHost } from "./host/host.ts";
import type { PawnState } from "./state.ts";

/** What `prediction()` needs of `pawns()` beyond its seam. It is kept out of the public types. */
export const innerParts = /* @__PURE__ */ new WeakMap<
  Pawns["seam"],
  { state: PawnState; host: PawnHost }
>();
