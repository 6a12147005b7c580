// On the host: what hands at a rope's end have to work with.

import { vec } from "../../common/mod.ts";
import { outwardAt } from "../path/guides.ts";
import { type PathNode, ropeIn } from "../path/path.ts";
import { tautPathAlong } from "../path/taut_path.ts";
import type { Anchor, RopeEnd } from "../places.ts";
import type { EndSection } from "../seam.ts";
import type { Strand } from "../simulation/strand.ts";
import type { RopeState } from "../state.ts";
import type { Loads } from "./loads.ts";

/** `undefined` if nothing holds the section's other end. */
export function endSection(
  { id, row, path, pins, preset }: Strand,
  end: RopeEnd,
  state: RopeState,
  loads: Loads,
): EndSection | undefined {
  const length = state.lengthOf(id);
  if (!path) {
    const straight = pins.from && pins.to && tautPathAlong([pins.from, pins.to]);
    return straight
      ? {
        ...straight,
        rope: length,
        anchors: row,
        clearances: { from: vec.ZERO, to: vec.ZERO },
        tension: 0,
      }
      : undefined;
  }

  const index = end === "from" ? 0 : path.sections.length - 1, section = path.sections[index];
  const { nodes, isLoose } = section;
  if (isLoose) return undefined;

  const anchorAt = ({ kind, body, local, point, at }: PathNode): Anchor => {
    if (kind === "end") return at === 0 ? row.from : row.to;
    if (kind === "knot") return { kind: "rope", rope: id, at: at! };
    return body === null ? { kind: "world", point } : { kind: "body", body, point: local };
  };
  const [load] = nodes.flatMap((node) => loads.facts.loadAt(node) ?? [])
    .map((id) => ({ id, mass: loads.facts.of(id)!.mass })).sort((a, b) => b.mass - a.mass);

  const clearanceAt = (index: number) =>
    nodes[index].kind === "bend" ? vec.scale(outwardAt(nodes, index), preset.radius) : vec.ZERO;

  return {
    clearances: { from: clearanceAt(1), to: clearanceAt(nodes.length - 2) },
    ...tautPathAlong(nodes.map(({ point }) => point)),
    rope: ropeIn(section, length),
    anchors: { from: anchorAt(nodes[0]), to: anchorAt(nodes.at(-1)!) },
    load,
    tension: loads.pull(id, index),
  };
}
