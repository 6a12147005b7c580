/** A repeatable source of numbers in [0, 1). Not for secrets. */
export function seededRandom(seed: number): () => number {
  // A Weyl sequence through an integer mixer, so that neighbouring seeds are unrelated.
  let state = Math.imul(seed | 0, 0x2c1b3c6d) ^ 0x297a2d39;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}
