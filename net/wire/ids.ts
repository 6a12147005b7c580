// A rising list of ids. What moves now was mostly moving a moment ago, so an id that is on a list
// which both sides know costs one bit, and that whole list costs one.

import type { BitReader, BitWriter } from "./bits.ts";
import { Malformed } from "./malformed.ts";

/** Naming an id costs about as many bits as passing over this many known ones. */
const NAMING_BITS = 6;

/** Both lists rise. */
export function writeIds(
  writer: BitWriter,
  ids: readonly number[],
  known: readonly number[],
): void {
  const others: number[] = [], isKept = known.map(() => false);
  let at = 0;
  for (const id of ids) {
    while (at < known.length && known[at] < id) at++;
    if (at < known.length && known[at] === id) isKept[at] = true;
    else others.push(id);
  }

  const kept = ids.length - others.length;
  const usesKnown = writer.flag(kept * NAMING_BITS > known.length);
  if (usesKnown && writer.flag(kept < known.length)) isKept.forEach((flag) => writer.flag(flag));

  let last = -1, step = 1;
  for (const id of usesKnown ? others : ids) {
    writer.flag(true);
    if (writer.flag(id - last !== step)) writer.count(id - last - 1);
    step = id - last;
    last = id;
  }
  writer.flag(false);
}

export function readIds(reader: BitReader, known: readonly number[], max: number): number[] {
  const usesKnown = reader.flag(), skipsSome = usesKnown && reader.flag();
  const ids = usesKnown ? known.filter(() => !skipsSome || reader.flag()) : [];
  for (let last = -1, step = 1; reader.flag();) {
    if (reader.flag()) step = 1 + reader.count();
    ids.push(last += step);
    if (last > max) throw new Malformed("an id is too large");
  }
  return ids.sort((a, b) => a - b);
}
