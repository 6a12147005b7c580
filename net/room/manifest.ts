import { describe } from "../../common/mod.ts";
import type { Data } from "../schema/data.ts";
import { hashSecret } from "./secret.ts";

/** Raised whenever the bytes between peers change their meaning. */
export const PROTOCOL_VERSION = 3;

/** What a peer runs of one feature. */
export interface FeatureManifest {
  name: string;
  version: number;
  /** A hash of the signature of each thing that it declares, by that thing's name. */
  schema: Record<string, string>;
  /** Each setting's value as JSON, or its hash when that is long, by its path. */
  settings: Record<string, string>;
}

/** What two peers must agree on to play together. */
export interface Manifest {
  game: string;
  features: FeatureManifest[];
}

export function fingerprint(text: string): string {
  return hashSecret(text).slice(0, 8);
}

/** Settings by path, such as `presets.heavy.throwSpeed`. Lists, and anything very deep, stay whole. */
export function flattenSettings(
  settings: Data,
  path = "settings",
  depth = 0,
): Record<string, string> {
  if (typeof settings === "object" && settings !== null && !Array.isArray(settings) && depth < 3) {
    const parts = Object.entries(settings).map(([key, value]) =>
      flattenSettings(value, depth === 0 ? key : `${path}.${key}`, depth + 1)
    );
    return Object.assign({}, ...parts);
  }

  const text = JSON.stringify(settings, (_, value) => {
    const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
    return isRecord
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1))
      : value;
  });
  return { [path]: text.length > 24 ? `#${fingerprint(text)}` : text };
}

/** The first way in which a joiner differs from the host, in words for the joiner. */
export function findMismatch(host: Manifest, joiner: Manifest): string | undefined {
  if (host.game !== joiner.game) {
    return `The host runs the game ${describe(host.game)}, and this is ${describe(joiner.game)}.`;
  }

  const extra = joiner.features.find(({ name }) => !host.features.some((own) => own.name === name));
  if (extra) return `The host does not run the feature ${describe(extra.name)}.`;

  for (const ours of host.features) {
    const name = describe(ours.name),
      theirs = joiner.features.find((other) => other.name === ours.name);
    if (!theirs) return `The host runs the feature ${name}, which is not listed here.`;
    if (ours.version !== theirs.version) {
      return `The feature ${name} is version ${ours.version} on the host, and ${theirs.version} here.`;
    }

    const key = firstDifference(ours.settings, theirs.settings);
    if (key !== undefined) {
      const [there, here] = [ours, theirs].map(({ settings }) => settings[key] ?? "not set");
      return `The setting ${describe(key)} of ${name} is ${there} on the host, and ${here} here.`;
    }

    const part = firstDifference(ours.schema, theirs.schema);
    if (part !== undefined) {
      return `The schema of ${describe(part)} in ${name} differs from the host's.`;
    }
  }
}

function firstDifference(a: Record<string, string>, b: Record<string, string>): string | undefined {
  return [...Object.keys(a), ...Object.keys(b)].find((key) => a[key] !== b[key]);
}
