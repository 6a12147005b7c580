import { unzigzag, zigzag } from "../../common/mod.ts";
import { Malformed } from "./malformed.ts";

/** The widest number on the wire, in bits. */
const MAX_WIDTH = 48;

/** How many bits a whole number needs; 0 needs none. */
export function widthOf(value: number): number {
  return value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
}

/** A shift is many times as fast as `**`, and covers nearly every number. */
function powerOfTwo(exponent: number): number {
  return exponent < 31 ? 1 << exponent : 2 ** exponent;
}

/** A run of bits, in words of `WORD` bits each but the last. */
export interface BitString {
  readonly words: readonly number[];
  readonly length: number;
}

const WORD = 24;

/** Packs bits into bytes, least significant first. */
export class BitWriter {
  #bytes = new Uint8Array(256);
  #length = 0;

  /** Bits written so far. */
  get length(): number {
    return this.#length;
  }

  /** Takes back all that was written after the first `length` bits. */
  truncate(length: number): void {
    const whole = length >> 3;
    const kept = this.#bytes[whole] & ((1 << (length & 7)) - 1);
    this.#bytes.fill(0, whole, (this.#length >> 3) + 1);
    this.#bytes[whole] = kept;
    this.#length = length;
  }

  /** Writes a whole number below `2 ** count`. */
  bits(value: number, count: number): void {
    if (count > 24) {
      this.bits(value % 2 ** 24, 24);
      this.bits(Math.floor(value / 2 ** 24), count - 24);
      return;
    }

    let index = this.#length >> 3;
    if (index + 5 > this.#bytes.length) {
      const grown = new Uint8Array(this.#bytes.length * 2);
      grown.set(this.#bytes);
      this.#bytes = grown;
    }
    for (let rest = value << (this.#length & 7); rest !== 0; rest >>>= 8) {
      this.#bytes[index++] |= rest;
    }
    this.#length += count;
  }

  /** Writes one bit, and returns it so that a caller can branch on what it wrote. */
  flag(value: boolean): boolean {
    this.bits(value ? 1 : 0, 1);
    return value;
  }

  /** Writes a width in the first-order exponential Golomb code. */
  width(width: number): void {
    const size = widthOf(width + 2) - 1;
    this.bits(1 << (size - 1) | (width + 2 - (1 << size)) << size, 2 * size);
  }

  /** Writes any whole number from 0 up: its width, then its bits below the leading one. */
  count(value: number): void {
    const width = widthOf(value);
    this.width(width);
    if (width > 1) this.bits(value - powerOfTwo(width - 1), width - 1);
  }

  /**
   * Writes a whole number that is likely to be about `expected` bits wide: whether it is wider, by
   * how many in unary, and then its bits below the leading one.
   */
  near(value: number, expected: number): void {
    const width = widthOf(value);
    if (width > expected) this.bits(1, width - expected);
    else this.bits(0, expected - width + 1);
    if (width > 0) this.bits(2 * (value - powerOfTwo(width - 1)) + 1, width);
  }

  signed(value: number): void {
    this.count(zigzag(value));
  }

  /** Writes a run of bytes, after its length. */
  bytes(bytes: Uint8Array): void {
    this.count(bytes.length);
    for (const byte of bytes) this.bits(byte, 8);
  }

  /** What was written after the first `start` bits. */
  since(start: number): BitString {
    const words = [], bytes = this.#bytes;
    for (let at = start; at < this.#length; at += WORD) {
      const index = at >> 3;
      const word = bytes[index] | bytes[index + 1] << 8 | bytes[index + 2] << 16 |
        bytes[index + 3] << 24;
      words.push((word >>> (at & 7)) & ((1 << WORD) - 1));
    }
    return { words, length: this.#length - start };
  }

  append({ words, length }: BitString): void {
    for (let index = 0; index < words.length; index++) {
      this.bits(words[index], Math.min(WORD, length - index * WORD));
    }
  }

  /** A copy of what was written, padded with zeros to a whole byte. */
  finish(): Uint8Array {
    return this.#bytes.slice(0, (this.#length + 7) >> 3);
  }
}

/** Reads what a `BitWriter` wrote. Running off the end, or past a limit, is `Malformed`. */
export class BitReader {
  readonly #bytes: Uint8Array;
  #position = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** Bits read so far. */
  get position(): number {
    return this.#position;
  }

  bits(count: number): number {
    if (count > 24) return this.bits(24) + this.bits(count - 24) * 2 ** 24;

    const end = this.#position + count;
    if (end > this.#bytes.length * 8) throw new Malformed("it ends early");

    let word = 0;
    for (let index = (end - 1) >> 3; index >= this.#position >> 3; index--) {
      word = (word << 8) | this.#bytes[index];
    }
    const value = (word >>> (this.#position & 7)) & ((1 << count) - 1);
    this.#position = end;
    return value;
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  width(): number {
    let size = 1;
    while (!this.flag()) if (++size > 5) throw new Malformed("a number is too wide");

    const width = this.bits(size) + (1 << size) - 2;
    if (width > MAX_WIDTH) throw new Malformed("a number is too wide");
    return width;
  }

  count(max = Infinity): number {
    const width = this.width();
    const value = width > 1 ? this.bits(width - 1) + powerOfTwo(width - 1) : width;
    if (value > max) throw new Malformed("a count is over its limit");
    return value;
  }

  near(expected: number): number {
    const step = this.flag() ? 1 : -1;
    let width = step > 0 ? expected + 1 : expected;
    while (width > 0 && !this.flag()) width += step;

    if (width > MAX_WIDTH) throw new Malformed("a number is too wide");
    return width === 0 ? 0 : this.bits(width - 1) + powerOfTwo(width - 1);
  }

  signed(): number {
    return unzigzag(this.count());
  }

  bytes(max = Infinity): Uint8Array {
    const bytes = new Uint8Array(this.count(Math.min(max, this.#bytes.length)));
    for (let index = 0; index < bytes.length; index++) bytes[index] = this.bits(8);
    return bytes;
  }

  /** Checks that only padding is left. */
  finish(): void {
    const left = this.#bytes.length * 8 - this.#position;
    if (left > 7 || this.bits(left) !== 0) throw new Malformed("it has bytes left over");
  }
}
