// Movesets as numbered graphs, timed in ticks. Only the numbers travel.

import { TICK_RATE } from "../net/mod.ts";
import type { Stance } from "./api.ts";
import type { GearSettings, MoveSettings } from "./settings.ts";

/** One mode of one moveset. */
export interface Graph {
  readonly index: number;
  readonly stance: Stance;
  /** In ticks. */
  readonly buffer: number;
  readonly reach: number;
  readonly openers: Map<string, Move>;
}

/** Its times count the ticks that it has run. */
export interface Move {
  readonly index: number;
  readonly id: string;
  readonly graph: Graph;
  readonly definition: MoveSettings;
  readonly length: number;
  /** The first and last tick that is swept. However short its window, there is one. */
  readonly active: Span | null;
  readonly combo: Span;
  readonly next: Map<string, Move>;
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

  for (const [moveset, { modes, buffer, reach }] of Object.entries(movesets)) {
    for (const [mode, { openers, moves: definitions }] of Object.entries(modes)) {
      const graph: Graph = {
        index: graphs.length,
        stance: Object.freeze({ moveset, mode }),
        buffer: ticksUntil(buffer),
        reach,
        openers: new Map(),
      };
      graphs.push(graph);

      const byId = new Map<string, Move>();
      for (const [id, definition] of Object.entries(definitions)) {
        const move = { index: moves.length, id, graph, definition, next: new Map() };
        moves.push({ ...move, ...timesOf(definition) });
        byId.set(id, moves[move.index]);
      }

      const join = (edges: Map<string, Move>, ids: Readonly<Record<string, string>>) =>
        Object.entries(ids).forEach(([input, id]) => edges.set(input, byId.get(id)!));
      join(graph.openers, openers);
      for (const move of byId.values()) join(move.next, move.definition.next);
    }
  }
  return { graphs, moves };
}

function timesOf(definition: MoveSettings): Pick<Move, "length" | "active" | "combo"> {
  const { duration, active, combo } = definition, length = ticksUntil(duration);
  const opens = combo ? ticksUntil(combo.from) : length;
  const swept = active ? tickOf(active.from, length) : 0;

  return {
    length,
    active: active && { first: swept, last: Math.max(swept, ticksUntil(active.to) - 1) },
    combo: { first: opens, last: Math.max(opens, combo ? tickOf(combo.to, Infinity) : length) },
  };
}

/** Where an input leads, from rest or from a move that has run for `elapsed` ticks. */
export function planMove(
  graph: Graph,
  input: string,
  running: Move | undefined,
  elapsed: number,
): Plan | "not-an-edge" | "too-early" {
  const opener = graph.openers.get(input);
  if (!running) return opener ? { move: opener, at: 0 } : "not-an-edge";

  // A moveset that was swapped in takes over the old move's combo window, with its openers.
  const chained = running.graph === graph ? running.next.get(input) : opener;
  const plan = chained && elapsed <= running.combo.last
    ? { move: chained, at: Math.max(elapsed, running.combo.first) }
    : opener && { move: opener, at: running.length };

  if (!plan) return "not-an-edge";
  return plan.at - elapsed > graph.buffer ? "too-early" : plan;
}
