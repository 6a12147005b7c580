// What a player may set. Each is read from the address, else from the last visit.

import { MAX_NAME_LENGTH } from "../names.ts";
import { recall, remember } from "./storage.ts";

export const QUALITIES = ["high", "medium", "low", "minimal", "none"] as const;
export const VIEWS = ["third", "first"] as const;
export const SENSITIVITY = { min: 0.2, max: 3, step: 0.1 };
export const FIELD_OF_VIEW = { min: 45, max: 100, step: 1 };

export interface Preferences {
  name: string;
  /** A factor on how fast the view turns. */
  sensitivity: number;
  /** Vertical, in degrees. */
  fieldOfView: number;
  quality: typeof QUALITIES[number];
  view: typeof VIEWS[number];
}

export function loadPreferences(): Preferences {
  const address = new URLSearchParams(location.search);
  const read = (key: keyof Preferences) => address.get(key) ?? recall("localStorage", key);

  function number(key: keyof Preferences, { min, max }: typeof SENSITIVITY): number | undefined {
    const value = Number(read(key));
    return value >= min && value <= max ? value : undefined;
  }

  const isHandheld = matchMedia("(pointer: coarse)").matches;
  return {
    name: (read("name") ?? "").slice(0, MAX_NAME_LENGTH).toWellFormed(),
    sensitivity: number("sensitivity", SENSITIVITY) ?? 1,
    fieldOfView: number("fieldOfView", FIELD_OF_VIEW) ?? 62,
    quality: QUALITIES.find((one) => one === read("quality")) ?? (isHandheld ? "medium" : "high"),
    view: VIEWS.find((one) => one === read("view")) ?? "third",
  };
}

export function setPreference<Key extends keyof Preferences>(
  preferences: Preferences,
  key: Key,
  value: Preferences[Key],
): void {
  preferences[key] = value;
  remember("localStorage", key, String(value));
}
