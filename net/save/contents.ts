// What a save's body holds, before any of it has met this game's schema.

import { describe, type Id, invalid, RopekitError, type Rule, rule } from "../../common/mod.ts";
import { MAX_ID } from "../state/replica.ts";
import { badSave, decodeFile } from "./file.ts";

/** The wire's ticks are 31 bits. */
const MAX_TICK = 2 ** 31 - 2;

export interface SavedRow {
  readonly id: Id;
  readonly row: unknown;
}

export interface SavedSample {
  readonly id: Id;
  readonly tick: number;
  readonly resting: boolean;
  readonly value: unknown;
  /** The sample before, of a thing in motion. Its speed is the difference. */
  readonly before?: { readonly tick: number; readonly value: unknown };
}

/** Tables and streams are by their full names, and left out when they are empty. */
export interface Contents {
  readonly game: string;
  readonly tick: number;
  readonly nextId: number;
  /** Each feature's version. */
  readonly features: Readonly<Record<string, number>>;
  readonly tables: Readonly<Record<string, readonly SavedRow[]>>;
  readonly streams: Readonly<Record<string, readonly SavedSample[]>>;
}

/** The contents of a save that is whole, and of this game at this version or an earlier one. */
export function readContents(bytes: Uint8Array, game: string): Contents {
  const contents = checkContents(decodeFile(bytes));
  const [name, version] = splitGame(game), [savedName, savedVersion] = splitGame(contents.game);

  const games = `it is of ${describe(contents.game)}, and this is ${describe(game)}.`;
  if (savedName !== name) throw badSave("other-game", games);
  if (isLater(savedVersion, version)) throw badSave("newer-version", games);
  return contents;
}

function checkContents(body: unknown): Contents {
  const whole = (max: number) => rule.number({ min: 0, max, integer: true });
  const tick = whole(MAX_TICK), id = whole(MAX_ID) as Rule<Id>, later = (value: unknown) => value;

  try {
    return rule.object<Contents>({
      game: rule.text({ min: 1, max: 200 }),
      tick,
      nextId: rule.number({ min: 1, max: MAX_ID, integer: true }),
      features: rule.record(whole(1e9)),
      tables: lists(rule.object<SavedRow>({ id, row: later })),
      streams: lists(rule.object<SavedSample>({
        id,
        tick,
        resting: rule.boolean(),
        value: later,
        before: rule.optional(rule.object({ tick, value: later })),
      })),
    })(body, "save");
  } catch (error) {
    throw error instanceof RopekitError ? badSave("altered", error.message) : error;
  }
}

/** Lists by name, in each of which an id comes once. Full names are too long for `rule.record`. */
function lists<T extends { id: Id }>(entry: Rule<T>): Rule<Record<string, T[]>> {
  const list = rule.list(entry, { max: 1_000_000 });
  return (value, key) => {
    if (typeof value !== "object" || value === null || value.constructor !== Object) {
      throw invalid(key, "an object", value);
    }
    return Object.fromEntries(
      Object.entries(value).map(([name, given]) => {
        const where = `${key}[${describe(name)}]`, entries = list(given, where);
        if (new Set(entries.map(({ id }) => id)).size === entries.length) return [name, entries];
        throw invalid(where, "a list with each id once", given);
      }),
    );
  };
}

/** A name may begin with `@`, as a scoped package's does. */
function splitGame(game: string): [name: string, version: string] {
  const at = game.indexOf("@", 1);
  return at < 0 ? [game, ""] : [game.slice(0, at), game.slice(at + 1)];
}

/** Only versions such as `2` and `1.10.3` have an order. */
function isLater(first: string, second: string): boolean {
  if (![first, second].every((version) => /^\d+(\.\d+)*$/.test(version))) return false;
  const [a, b] = [first, second].map((version) => version.split(".").map(Number));
  const place = a.findIndex((number, index) => number !== (b[index] ?? 0));
  return place >= 0 && a[place] > (b[place] ?? 0);
}
