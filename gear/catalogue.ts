// Turns the numbers that travel into the definitions that they stand for, and back.

import type { Build, Tool } from "./api.ts";
import { statsOf } from "./builds.ts";
import { buildGraphs, type Graph, type Move } from "./graph.ts";
import type { GearSettings, ToolSettings } from "./settings.ts";

/** A tool as it travels. */
export interface ToolRow {
  readonly base: number;
  /** One for each socket of the base, so that changing a part changes one entry. */
  readonly parts: readonly (number | null)[];
  /** Uses since it was last full. Counting these, not what is left, makes refitting no way to refill. */
  readonly spent: number;
  /** One bit for each tag of the base. */
  readonly tags: number;
}

/** A tool in a slot, with what the rules need of it. */
export interface Owned {
  readonly row: ToolRow;
  readonly definition: ToolSettings;
  readonly tool: Tool;
}

export class Catalogue {
  readonly graphs: readonly Graph[];
  readonly moves: readonly Move[];
  readonly toolIds: readonly string[];
  readonly partIds: readonly string[];

  /** Rows are never changed, and are read on every tick and every drawn frame. */
  readonly #unpacked = new WeakMap<ToolRow, Owned>();

  constructor(readonly settings: GearSettings) {
    ({ graphs: this.graphs, moves: this.moves } = buildGraphs(settings));
    this.toolIds = Object.keys(settings.tools);
    this.partIds = Object.keys(settings.parts);
  }

  /** Without a mode, the one that the moveset starts in. */
  graph(moveset: string, mode?: string | null): Graph | undefined {
    const wanted = mode ?? this.settings.movesets[moveset]?.mode;
    return this.graphs.find(({ stance }) => stance.moveset === moveset && stance.mode === wanted);
  }

  /** The build must be valid. */
  pack({ base, parts }: Build): Pick<ToolRow, "base" | "parts"> {
    return {
      base: this.toolIds.indexOf(base),
      parts: Object.keys(this.settings.tools[base].sockets).map((socket) => {
        const entry = parts.find((entry) => entry.socket === socket);
        return entry ? this.partIds.indexOf(entry.part) : null;
      }),
    };
  }

  unpack(row: ToolRow | null | undefined, slot: number): Owned | undefined {
    const base = row ? this.toolIds[row.base] : undefined;
    if (!row || base === undefined) return undefined;
    const known = this.#unpacked.get(row);
    if (known?.tool.slot === slot) return known;

    const definition = this.settings.tools[base];
    const parts = Object.keys(definition.sockets).flatMap((socket, index) => {
      const part = this.partIds[row.parts[index] ?? -1];
      return part === undefined ? [] : [Object.freeze({ socket, part })];
    });
    const build = Object.freeze({ base, parts: Object.freeze(parts) });
    const tags = Object.freeze(
      Object.keys(definition.tags).filter((_, bit) => row.tags & 1 << bit),
    );
    const stats = Object.freeze(statsOf(this.settings, build, tags));
    const charges = stats.charges === 0 ? Infinity : Math.max(0, stats.charges - row.spent);

    const owned = { row, definition, tool: Object.freeze({ slot, build, stats, charges, tags }) };
    this.#unpacked.set(row, owned);
    return owned;
  }
}
