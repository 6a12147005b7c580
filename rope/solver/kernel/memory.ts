// Memory as the reference sees it. The kernel is built with assembly/memory.ts in this file's place.

/** A whole number: an address, a count or a mask. */
export type Int = number;

/** Three views of the same bytes. */
export interface Views {
  readonly floats: Float32Array;
  readonly doubles: Float64Array;
  readonly ints: Int32Array;
}

let floats: Float32Array;
let doubles: Float64Array;
let ints: Int32Array;

/** Makes the functions below read and write one world's memory. */
export function useMemory(views: Views): void {
  ({ floats, doubles, ints } = views);
}

export function float(address: Int): number {
  return floats[address >> 2];
}

export function setFloat(address: Int, value: number): void {
  floats[address >> 2] = value;
}

export function double(address: Int): number {
  return doubles[address >> 3];
}

export function int(address: Int): Int {
  return ints[address >> 2];
}

export function setInt(address: Int, value: Int): void {
  ints[address >> 2] = value;
}

export function truncate(value: number): Int {
  return value | 0;
}
