// Unpacks the embedded kernel (raw DEFLATE, RFC 1951). The platform's `DecompressionStream` is
// asynchronous, and a room sets up its features without waiting. The input is trusted.

/** The order in which a block lists the lengths of the code that its other codes are written in. */
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const END_OF_BLOCK = 256;

/** Symbols by their code, with a 1 put before it so that codes of unlike lengths differ. */
type Code = Map<number, number>;

export function inflate(packed: Uint8Array): Uint8Array<ArrayBuffer> {
  const out: number[] = [];
  let position = 0;

  function bits(count: number): number {
    if (position + count > packed.length * 8) throw new RangeError("The kernel ends early.");
    let value = 0;
    for (let bit = 0; bit < count; bit++, position++) {
      value |= (packed[position >> 3] >> (position & 7) & 1) << bit;
    }
    return value;
  }

  function symbol(code: Code): number {
    let word = 1;
    while (!code.has(word)) word = word * 2 + bits(1);
    return code.get(word)!;
  }

  /** Lengths and distances come in groups of `group` symbols, each with one more extra bit. */
  function span(index: number, group: number): number {
    const extra = Math.floor(index / group) - 1;
    return extra < 1 ? index : ((group + index % group) << extra) + bits(extra);
  }

  function listedCodes(): [Code, Code] {
    const literals = bits(5) + 257, distances = bits(5) + 1, listed = bits(4) + 4;
    const outer = LENGTH_ORDER.map(() => 0);
    for (const place of LENGTH_ORDER.slice(0, listed)) outer[place] = bits(3);

    const code = codeOf(outer), lengths: number[] = [];
    while (lengths.length < literals + distances) {
      const next = symbol(code);
      const value = next < 16 ? next : next === 16 ? lengths[lengths.length - 1] : 0;
      const run = next < 16 ? 1 : next < 18 ? 3 + bits(next - 14) : 11 + bits(7);
      lengths.push(...Array(run).fill(value));
    }
    return [codeOf(lengths.slice(0, literals)), codeOf(lengths.slice(literals))];
  }

  for (let isLast = false; !isLast;) {
    isLast = bits(1) === 1;
    const kind = bits(2);
    if (kind === 0) {
      position = (position + 7) & ~7;
      for (let left = bits(32) & 0xffff; left > 0; left--) out.push(bits(8));
      continue;
    }

    const [literals, distances] = kind === 1 ? fixedCodes() : listedCodes();
    for (let next = symbol(literals); next !== END_OF_BLOCK; next = symbol(literals)) {
      if (next < END_OF_BLOCK) {
        out.push(next);
        continue;
      }
      const length = next === 285 ? 258 : 3 + span(next - 257, 4);
      const distance = 1 + span(symbol(distances), 2);
      for (let done = 0; done < length; done++) out.push(out[out.length - distance]);
    }
  }
  return Uint8Array.from(out);
}

/** The canonical Huffman code in which each symbol has the given length. */
function codeOf(lengths: readonly number[]): Code {
  const code: Code = new Map();
  for (let length = 1, word = 2; length < 16; length++, word *= 2) {
    for (const [symbol, own] of lengths.entries()) if (own === length) code.set(word++, symbol);
  }
  return code;
}

function fixedCodes(): [Code, Code] {
  const lengthOf = (symbol: number) => symbol < 144 || symbol > 279 ? 8 : symbol < 256 ? 9 : 7;
  const literals = Array.from({ length: 288 }, (_, symbol) => lengthOf(symbol));
  return [codeOf(literals), codeOf(Array(32).fill(5))];
}
