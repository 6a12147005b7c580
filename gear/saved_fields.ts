// Gear travels as places in the catalogue, which a later version of a game may reorder. So a save
// has names instead.

import { invalid, readOptions, rule } from "../common/mod.ts";
import { type Field, field } from "../net/mod.ts";
import type { Catalogue, ToolRow } from "./catalogue.ts";
import type { Graph } from "./graph.ts";
import { MAX_TAGS, STAT_RANGES } from "./settings.ts";

export function savedTool(catalogue: Catalogue, inner: Field<ToolRow>): Field<ToolRow> {
  return field.savedAs(inner, {
    save(row) {
      const { build: { base, parts }, tags } = catalogue.unpack(row, 0)!.tool;
      const fitted = Object.fromEntries(parts.map(({ socket, part }) => [socket, part]));
      return { base, parts: fitted, spent: row.spent, tags };
    },

    load(saved) {
      const { base, parts, spent, tags } = readOptions("A tool", {
        base: rule.choice(catalogue.toolIds),
        parts: rule.record(rule.choice(catalogue.partIds)),
        spent: rule.number({ min: 0, max: STAT_RANGES.charges.max }),
        tags: rule.list(rule.text({ max: 64 }), { max: MAX_TAGS }),
      }, saved);

      const definition = catalogue.settings.tools[base], known = Object.keys(definition.tags);
      const socketRule = rule.choice(Object.keys(definition.sockets));
      const fitted = Object.entries(parts).map(([socket, part]) => {
        return { socket: socketRule(socket, `A socket of ${base}`), part };
      });
      const bits = tags.map((tag) => known.indexOf(rule.choice(known)(tag, `A tag of ${base}`)));
      return {
        ...catalogue.pack({ base, parts: fitted }),
        spent,
        tags: bits.reduce((all, bit) => all | 1 << bit, 0),
      };
    },
  });
}

export function savedGraph({ graphs }: Catalogue, inner: Field<number>): Field<number> {
  return savedByName("A stance", inner, graphs.map(namesOf));
}

export function savedMove({ moves }: Catalogue, inner: Field<number>): Field<number> {
  return savedByName("A move", inner, moves.map(({ graph, id }) => [...namesOf(graph), id]));
}

function namesOf({ stance }: Graph): string[] {
  return [stance.moveset, stance.mode];
}

function savedByName(what: string, inner: Field<number>, names: string[][]): Field<number> {
  const places = new Map(names.map((name, place) => [JSON.stringify(name), place]));
  return field.savedAs(inner, {
    save: (place) => names[place],
    load(saved) {
      const name = JSON.stringify(saved), place = places.get(name);
      if (place === undefined) throw invalid(what, "one that the movesets have", name);
      return place;
    },
  });
}
