// On the host: the length constraint that a section of a rope's path stands for.

import { vec } from "../../common/mod.ts";
import { TICK_RATE } from "../../net/mod.ts";
import type { LengthDefinition, NodeDefinition } from "../../physics/mod.ts";
import { type PathNode, ropeIn, type Section } from "../path/path.ts";
import type { RopeEnd } from "../places.ts";
import type { Haul } from "../seam.ts";
import type { Strand } from "../simulation/strand.ts";
import { ENDS, LONGEST_GLIDE, placeOf, type RopeState } from "../state.ts";
import type { LoadFacts } from "./load_facts.ts";

/** What a load's swing decays by, for each unit of its rope's `damping` and `drag`. */
const LOAD_DRAG = 0.2;
/** Of a cord's stretching, as a share of critical damping. */
const CORD_DAMPING = 0.1;

/** The hands at a rope's ends. */
export type Hauls = Partial<Record<RopeEnd, Haul>>;

/** `undefined` if no pull could move anything, or nothing would hold against it. */
export function constraintOf(
  { id, row, preset }: Strand,
  section: Section,
  hauls: Hauls,
  state: RopeState,
  facts: LoadFacts,
): LengthDefinition | undefined {
  const isMovable = ({ kind, body, isBorne }: PathNode) =>
    body !== null && (kind !== "bend" || isBorne);
  if (section.isLoose || !section.nodes.some(isMovable)) return undefined;

  const ends = ENDS.filter((end) => section.nodes.at(-placeOf(end))!.kind === "end");
  const held = ends.find((end) => hauls[end]), haul = held && hauls[held];
  if (!haul && ends.some((end) => row[end].kind === "pawn")) return undefined;

  function endNode({ body, local, point, at }: PathNode): NodeDefinition {
    if (body !== null) return { body, point: local };
    const end = at === 0 ? "from" : "to", hand = hauls[end]?.hand;
    if (hand || row[end].kind !== "moving") return { body, point: hand ?? point };

    const { movingEnds, net: { tick } } = state;
    const next = movingEnds[end].at(id, tick)!, last = movingEnds[end].at(id, tick - 1)!;
    if (vec.distance(last, next) > LONGEST_GLIDE) return { body, point: next };
    return { body, point: last, velocity: vec.scale(vec.subtract(next, last), TICK_RATE) };
  }

  /** What is carried, or is wrapped but not borne, holds the rope where it stands. */
  function innerNode(node: PathNode): NodeDefinition {
    const { body, local, point, friction } = node;
    // A knot that is new has no mass yet.
    const mode = body === null ? "absent" : facts.of(body)?.mode ?? "dynamic";
    const follows = mode === "kinematic" || mode === "dynamic" && isMovable(node);
    return follows ? { body, point: local, friction } : { body: null, point, friction };
  }

  const nodes = section.nodes.map((node) => node.kind === "end" ? endNode(node) : innerNode(node));
  const isLoad = (index: number) => facts.loadAt(section.nodes.at(index)!) !== undefined;
  // The motor is in the hands, or else at an end that no pull moves.
  if (held ? held === "to" : isLoad(0) && !isLoad(-1)) nodes.reverse();

  const length = ropeIn(section, state.exactLength(id)), holder = held && row[held];
  return {
    nodes,
    length: length + (haul?.give ?? 0),
    compliance: haul ? 0 : length / (preset.stretchStiffness ?? Infinity),
    damping: CORD_DAMPING,
    drag: LOAD_DRAG * (preset.damping + preset.drag),
    maxForce: haul?.hold ?? Infinity,
    hands: holder?.kind === "pawn"
      ? { pawn: holder.pawn, give: haul!.give, isAloft: haul!.isAloft }
      : undefined,
    drive: haul && { speed: haul.speed, force: haul.pull },
  };
}
