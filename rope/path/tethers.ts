// How far a tied body can be taken by whoever has it out of the simulation.

import type { BodyId } from "../../common/mod.ts";
import type { Tether } from "../../physics/mod.ts";
import type { Anchors } from "../simulation/anchors.ts";
import type { RopeEnd } from "../places.ts";
import type { Strand } from "../simulation/strand.ts";
import { ropeIn } from "./path.ts";
import { lengthOfRoute } from "./polyline.ts";

/** In N: how hard a hand stretches an elastic rope before it loses its hold. */
const HAND_PULL = 400;

/** Returns the list of a body's tethers, for `bodies.seam.tetherWith`. */
export function listTethers(
  strands: ReadonlyMap<unknown, Strand>,
  anchors: Anchors,
): (body: BodyId) => Tether[] {
  /** Set while a far end is being found. If that is carried too, its place asks for its tethers. */
  let isLookingAcross = false;

  function tetherAt(strand: Strand, end: RopeEnd, body: BodyId): Tether | undefined {
    const { id, row, preset } = strand, farEnd = end === "from" ? "to" : "from";
    const near = row[end], far = row[farEnd];
    if (near.kind !== "body" || near.body !== body) return undefined;
    // A rope does not hold a pawn back, so a pawn cannot hold the rope back either.
    if (far.kind === "pawn" || (far.kind === "body" && far.body === body)) return undefined;

    const section = strand.path?.sections.at(end === "from" ? 0 : -1);
    const nodes = (end === "from" ? section?.nodes : section?.nodes.toReversed()) ?? [];
    const stop = nodes.at(-1)?.kind === "end" ? undefined : nodes.at(-1);
    if (!stop && isLookingAcross && anchors.isCarried(far)) return undefined;

    const wasLookingAcross = isLookingAcross;
    isLookingAcross = true;
    const anchor = stop?.point ?? anchors.simulated(id, farEnd, far);
    isLookingAcross = wasLookingAcross;
    if (!anchor) return undefined;

    // Round a corner, only the last straight stretch can swing.
    const beyond = [...nodes.slice(1, -1).map(({ point }) => point), anchor];
    const rope = section ? ropeIn(section, strand.length) : strand.length;
    const length = rope * (1 + HAND_PULL / (preset.stretchStiffness ?? Infinity));
    return {
      anchor: beyond[0],
      local: near.point,
      length: Math.max(0, length - lengthOfRoute(beyond)),
    };
  }

  return (body) => {
    const tethers: Tether[] = [];
    for (const strand of strands.values()) {
      const atFrom = tetherAt(strand, "from", body), atTo = tetherAt(strand, "to", body);
      if (atFrom) tethers.push(atFrom);
      if (atTo) tethers.push(atTo);
    }
    return tethers;
  };
}
