// What a panel holds. The page and the dump both show exactly this.

import type { Vec3 } from "../common/mod.ts";

export interface Panel {
  readonly title: string;
  readonly side: "left" | "right";
  /** Shown beside the title. */
  readonly note?: string;
  /** With them it is a table. Without, each row is a label and a value. */
  readonly columns?: readonly string[];
  readonly rows: readonly Row[];
}

export interface Row {
  readonly cells: readonly string[];
  readonly tone?: Tone;
  readonly graph?: Graph;
}

export type Tone = "good" | "poor" | "bad";

export interface Graph {
  readonly values: readonly number[];
  /** The least that its full height stands for, so that small noise looks small. */
  readonly scale: number;
}

export function row(...cells: (string | number)[]): Row {
  return { cells: cells.map((cell) => printable(String(cell))) };
}

/** The first rows of a list, and a count of the rest. */
export function limited(rows: readonly Row[], max: number): readonly Row[] {
  return rows.length <= max ? rows : [...rows.slice(0, max), row(`and ${rows.length - max} more`)];
}

export function toneOf(value: number, poor: number, bad: number): Tone {
  return value >= bad ? "bad" : value >= poor ? "poor" : "good";
}

/** A player's text must not start a line, drive a terminal or reverse what follows it. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, "\uFFFD");
}

export function milliseconds(seconds: number): string {
  return `${Math.round(seconds * 1000)} ms`;
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

export function byteRate(bytes: number): string {
  return bytes < 1000 ? `${Math.round(bytes)} B/s` : `${(bytes / 1000).toFixed(1)} kB/s`;
}

export function centimetres(metres: number): string {
  return `${(metres * 100).toFixed(1)} cm`;
}

export function coordinates({ x, y, z }: Vec3): string {
  return [x, y, z].map((value) => (Math.round(value * 10) / 10 + 0).toFixed(1)).join(", ");
}
