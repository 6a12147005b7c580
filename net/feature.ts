import { describe, type Id, readOptions, RopekitError, rule } from "../common/mod.ts";
import { type Data, plainData } from "./schema/data.ts";
import type { Net } from "./seam.ts";

/** A part of a game: its state, its rules, and the namespace that it adds to the room. */
export interface Feature<Name extends string = string, Api = unknown, Brings = unknown> {
  /** The key of its namespace on the room. */
  readonly name: Name;
  /** Peers whose versions differ cannot play together. */
  readonly version: number;
  /** What it builds on. One of the same name in the room's own list is used instead. */
  readonly needs: readonly Feature[];
  /** Plain data that all peers must agree on. A join names the first key that differs. */
  readonly settings: Data;
  /** Runs once for each room. */
  setup(net: Net, needs: Brings): Api;
  /** Brings a save from an earlier `version` of it up to date. */
  migrate?(save: OlderSave): void;
}

/** A save as `migrate` sees it: plain data to change in place, which is checked afterwards. */
export interface OlderSave {
  /** The version of this feature that wrote it. */
  readonly version: number;
  /** A table's rows, by its name, or by `feature.table` for another feature's. It may be empty. */
  table<Row = Record<string, unknown>>(name: string): Map<Id, Row>;
  /** A stream's values, named in the same way. */
  stream<T = unknown>(name: string): Map<Id, T>;
}

/** The namespaces that a list of features adds to a room, with those of the features they need. */
export type Namespaces<List extends readonly Feature[]> = (
  List[number] extends infer Each
    ? Each extends Feature<infer Name, infer Api, infer Brings>
      ? (all: { readonly [Key in Name]: Api } & Brings) => void
    : never
    : never
) extends (all: infer All) => void ? All
  : unknown;

/** What `defineFeature` takes. */
export interface FeatureDefinition<Name extends string, Api, Needs extends readonly Feature[]> {
  /** The key of its namespace on the room: a letter, then letters and digits. */
  name: Name;
  /** Raise it when the rules change. A change of schema is noticed without it. */
  version: number;
  /** The features that it builds on, such as `[pawns()]`. Default: none. */
  needs?: Needs;
  /** Plain data that all peers must agree on. Default: none. */
  settings?: unknown;
  /** Declares the feature's state and rules, and returns its namespace. */
  setup(net: Net, needs: Namespaces<Needs>): Api;
  /** Brings a save from an earlier `version` up to date. Only renaming or a new meaning needs it. */
  migrate?(save: OlderSave): void;
}

/** Makes a feature, to list in `hostRoom` and `joinRoom`. The built-in ones are made this way. */
export function defineFeature<
  const Name extends string,
  Api,
  const Needs extends readonly Feature[] = [],
>(definition: FeatureDefinition<Name, Api, Needs>): Feature<Name, Api, Namespaces<Needs>> {
  const { version, needs, settings } = readOptions("defineFeature", {
    name: rule.text({ min: 1, max: 40 }),
    version: rule.number({ min: 0, max: 1e9, integer: true }),
    needs: featureList,
    settings: (value = null, key) => plainData(value, key),
    setup: rule.callback(),
    migrate: rule.optional(rule.callback()),
  }, definition);

  const { name, setup, migrate } = definition;
  if (!/^[a-z][a-z0-9]*$/i.test(name)) {
    const message = `defineFeature.name must be a letter, then letters and digits; got ${
      describe(name)
    }.`;
    throw new RopekitError("invalid-value", message);
  }
  return { name, version, needs, settings, setup, migrate };
}

export function featureList(value: unknown, key: string): Feature[] {
  const feature = rule.instance<Feature>("a feature, such as ropes() with its brackets", ["setup"]);
  return rule.list(feature, { max: 200 })(value, key);
}

/**
 * Every feature that a room runs, each after what it needs and otherwise by name, so that peers
 * number their tables alike however they listed them.
 */
export function orderFeatures(listed: readonly Feature[]): Feature[] {
  const chosen = new Map<string, Feature>();
  for (const feature of listed) {
    if (chosen.has(feature.name)) {
      throw new RopekitError("invalid-value", `features lists ${describe(feature.name)} twice.`);
    }
    chosen.set(feature.name, feature);
  }

  const byName = (a: Feature, b: Feature) => a.name < b.name ? -1 : 1;
  const queue = [...listed].sort(byName);
  for (const feature of queue) {
    for (const need of feature.needs) {
      if (chosen.has(need.name)) continue;
      chosen.set(need.name, need);
      queue.push(need);
    }
  }

  const ordered = new Set<Feature>();
  function visit(feature: Feature, path: readonly string[]): void {
    if (path.includes(feature.name)) {
      const circle = [...path, feature.name].join(" → ");
      throw new RopekitError("invalid-value", `Features need each other in a circle: ${circle}.`);
    }
    if (ordered.has(feature)) return;
    for (const need of feature.needs) visit(chosen.get(need.name)!, [...path, feature.name]);
    ordered.add(feature);
  }
  for (const feature of queue.sort(byName)) visit(feature, []);
  return [...ordered];
}
