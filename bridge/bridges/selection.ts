import { describe, RopekitError } from "../../common/mod.ts";
import type { PawnInfo } from "../pawn.ts";
import type { PawnState } from "../state.ts";

/** The built-in bridges, in the order that they are offered a pawn: after all of the game's. */
const BUILT_IN = ["character", "default"];

/** The kind of bridge for a pawn. `wanted` is its override: a kind, `null` for none, or `undefined`. */
export function selectBridge(
  { bridges, settings }: PawnState,
  pawn: Omit<PawnInfo, "bridge">,
  wanted: string | null | undefined,
): string | null {
  if (wanted === null) return null;

  if (wanted === undefined) {
    const kinds = [...[...bridges.keys()].filter((kind) => !BUILT_IN.includes(kind)), ...BUILT_IN];
    return settings.selectBridges
      ? kinds.find((kind) => bridges.get(kind)!.accepts(pawn) === true) ?? null
      : null;
  }

  const answer = bridges.get(wanted)?.accepts(pawn) ??
    `there is no such bridge; there are ${[...bridges.keys()].join(", ")}`;
  if (answer === true) return wanted;
  const reason = answer || "it does not accept it";
  throw new RopekitError(
    "invalid-value",
    `The bridge ${describe(wanted)} cannot drive this pawn: ${reason}.`,
  );
}
