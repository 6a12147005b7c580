// What a room says of itself in the room list, and its limits. The host and the server both check it.

import { RopekitError, type Rule, rule } from "../../../common/mod.ts";
import { type Data, plainData } from "../../schema/data.ts";

/** In characters, and in bytes of JSON. A whole page of the largest fits in one message. */
const LONGEST_NAME = 64, LARGEST_DATA = 512;

/** The most rooms in one page of the list. */
export const PAGE_SIZE = 50;

/** What a room shows to anyone who lists its game's rooms. */
export interface Listing {
  /** 1 to 64 characters. It is whatever a stranger typed, so show it as text and never as markup. */
  readonly name: string;
  /** The game's own, such as a map or a mode: up to 512 bytes as JSON. Default `null`. */
  readonly data?: Data;
}

/** A room in the list. */
export interface ListedRoom extends Required<Listing> {
  /** What `joinRoom` takes. */
  readonly code: string;
  /** How many places are taken. Lost players count, while they may return. */
  readonly players: number;
  /** The room is full when `players` reaches this. */
  readonly maxPlayers: number;
}

/** What a host tells the server. */
export interface Advert extends Omit<ListedRoom, "code"> {
  readonly game: string;
}

export const listedName: Rule<string> = (value, key) => {
  if (typeof value === "string") checkSize(key, value.length, LONGEST_NAME, "characters");
  return rule.text({ min: 1, max: LONGEST_NAME })(value, key);
};

export const listedData: Rule<Data> = (value = null, key) => {
  const data = plainData(value, key);
  const bytes = new TextEncoder().encode(JSON.stringify(data)).length;
  checkSize(key, bytes, LARGEST_DATA, "bytes as JSON");
  return data;
};

/** A listing, or `null` for none. */
export const listingRule: Rule<Required<Listing> | null> = (value, key) =>
  value == null ? null : rule.object({ name: listedName, data: listedData })(value, key);

function checkSize(key: string, size: number, most: number, unit: string): void {
  if (size > most) {
    throw new RopekitError("limit", `${key} has ${size} ${unit}; its limit is ${most}.`);
  }
}
