// The crews that this browser has hosted, each as a save of its room.

import { saveFromText, saveToText } from "../../shared/page/save_text.ts";
import { recall, remember } from "../../shared/page/storage.ts";
import type { MoversRoom } from "../rules/setup.ts";
import type { Tally } from "../rules/tally.ts";

const KEY = "movers-saves", MAX_SAVES = 3;

/** The tally is repeated outside the save, for the lobby to show. */
export interface SavedCrew extends Tally {
  readonly base64: string;
}

/** The latest first. */
export function savedCrews(): SavedCrew[] {
  try {
    return JSON.parse(recall("localStorage", KEY) ?? "[]").filter(isSavedCrew);
  } catch {
    return [];
  }
}

function isSavedCrew({ id, name, base64, jobs, earned, best }: SavedCrew): boolean {
  return [id, name, base64].every((text) => typeof text === "string") &&
    [jobs, earned, best].every(Number.isInteger);
}

/** On the host. Returns whether the browser kept it. */
export function saveCrew(room: MoversRoom): boolean {
  const tally = room.movers.tally(), others = savedCrews().filter(({ id }) => id !== tally.id);
  const base64 = saveToText(room.save());
  const text = JSON.stringify([{ ...tally, base64 }, ...others].slice(0, MAX_SAVES));

  remember("localStorage", KEY, text);
  return recall("localStorage", KEY) === text;
}

/** What to restore for a crew, if it has a save. */
export function saveOf(crew: string): Uint8Array | undefined {
  const saved = savedCrews().find(({ id }) => id === crew);
  return saved && saveFromText(saved.base64);
}
