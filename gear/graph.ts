// Movesets as numbered graphs, timed in ticks. Only the numbers travel.

import { TICK_RATE } from "../net/mod.ts";
import type { Stance } from "./api.ts";
import type { BladeKey, MoveWindow } from "./definitions.ts";
import {
  BLADE_RADIUS,
  type GearSettings,
  type HitboxSettings,
  type MoveSettings,
} from "./settings.ts";

/** One mode of one moveset. */
export interface Graph {
  readonly index: number;
  readonly stance: Stance;
  /** In ticks. */
  readonly buffer: number;
  readonly reach: number;
  readonly keepsCombo: boolean;
  readonly openers: Map<string, Move>;
  readonly moves: Map<string, Move>;
}

/** Its times count the ticks that it has run. */
export interface Move {
  readonly index: number;
  readonly id: string;
  readonly graph: Graph;
  readonly definition: MoveSettings;
  readonly length: number;
  readonly hitboxes: readonly Hitbox[];
  readonly combo: Span;
  readonly next: Map<string, Move>;
}

/** A hitbox, with what it leaves to its move filled in. */
export interface Hitbox extends Omit<HitboxSettings, "active" | "blade"> {
  readonly blade: readonly Required<BladeKey>[];
  readonly duration: number;
  /** The first and last tick that is swept. However short its window, there is one. */
  readonly active: Span;
}

interface Span {
  readonly first: number;
  readonly last: number;
}

/** A move that an input leads to, and the tick of the running move at which it takes over. */
export interface Plan {
  readonly move: Move;
  readonly at: number;
}

/** Keeps a time that is a whole number of ticks from being rounded to its neighbour. */
const ROUNDING = 1e-6;

const WHOLE_BLADE: HitboxSettings = {
  name: "blade",
  active: null,
  blade: null,
  reach: null,
  start: 0,
  end: 1,
  radius: BLADE_RADIUS,
  cuts: true,
  group: 0,
};

/** The ticks that it takes for this long to have passed. */
export function ticksUntil(seconds: number): number {
  return Math.max(0, Math.ceil(seconds * TICK_RATE - ROUNDING));
}

/** The tick, of a move that lasts `length`, during which a moment falls. */
export function tickOf(seconds: number, length: number): number {
  return Math.min(length - 1, Math.floor(seconds * TICK_RATE + ROUNDING));
}

export function buildGraphs({ movesets }: GearSettings): { graphs: Graph[]; moves: Move[] } {
  const graphs: Graph[] = [], moves: Move[] = [];

  for (const [moveset, { modes, buffer, reach, keepsCombo }] of Object.entries(movesets)) {
    for (const [mode, { openers, moves: definitions }] of Object.entries(modes)) {
      const graph: Graph = {
        index: graphs.length,
        stance: Object.freeze({ moveset, mode }),
        buffer: ticksUntil(buffer),
        reach,
        keepsCombo,
        openers: new Map(),
        moves: new Map(),
      };
      graphs.push(graph);

      for (const [id, definition] of Object.entries(definitions)) {
        const move = { index: moves.length, id, graph, definition, next: new Map() };
        moves.push({ ...move, ...timesOf(definition) });
        graph.moves.set(id, moves[move.index]);
      }

      const join = (edges: Map<string, Move>, ids: Readonly<Record<string, string>>) =>
        Object.entries(ids).forEach(([input, id]) => edges.set(input, graph.moves.get(id)!));
      join(graph.openers, openers);
      for (const move of graph.moves.values()) join(move.next, move.definition.next);
    }
  }
  return { graphs, moves };
}

function timesOf(definition: MoveSettings): Pick<Move, "length" | "hitboxes" | "combo"> {
  const { duration, blade, active, combo } = definition, length = ticksUntil(duration);
  const opens = combo ? ticksUntil(combo.from) : length;
  const given = definition.hitboxes.length === 0 && active ? [WHOLE_BLADE] : definition.hitboxes;

  function sweptIn({ from, to }: MoveWindow): Span {
    const first = tickOf(from, length);
    return { first, last: Math.max(first, ticksUntil(to) - 1) };
  }

  return {
    length,
    hitboxes: given.map((hitbox) => ({
      ...hitbox,
      blade: hitbox.blade ?? blade,
      duration,
      active: sweptIn(hitbox.active ?? active!),
    })),
    combo: { first: opens, last: Math.max(opens, combo ? tickOf(combo.to, Infinity) : length) },
  };
}

/** The move of a graph from which a running move's combo goes on, if there is one. */
export function placeIn(graph: Graph, running: Move): Move | undefined {
  return running.graph === graph || graph.keepsCombo ? graph.moves.get(running.id) : undefined;
}

/** Where an input leads, from rest or from a move that has run for `elapsed` ticks. */
export function planMove(
  graph: Graph,
  input: string,
  running: Move | undefined,
  elapsed: number,
): Plan | undefined {
  const opener = graph.openers.get(input);
  if (!running) return opener && { move: opener, at: 0 };

  // A graph in which the move has no place takes over its combo window, with its openers.
  const chained = (placeIn(graph, running)?.next ?? graph.openers).get(input);
  return chained && elapsed <= running.combo.last
    ? { move: chained, at: Math.max(elapsed, running.combo.first) }
    : opener && { move: opener, at: running.length };
}
