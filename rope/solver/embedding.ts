// Reads the kernel out of the text that it is embedded as. Base64 would smear each byte over two
// characters and hide the repeats from a server's gzip, so here a common byte is one character.

/** Digits are the printable characters from `#` on. The three after the last digit are prefixes. */
export const FIRST_DIGIT = 35;
export const DIGITS = 89;

/** A lone digit stands for that entry of `common`. A prefix and a digit spell any other byte. */
export function readEmbedded(text: string, common: readonly number[]): Uint8Array<ArrayBuffer> {
  const bytes: number[] = [];
  for (let index = 0; index < text.length; index++) {
    const digit = text.charCodeAt(index) - FIRST_DIGIT;
    if (digit < DIGITS) bytes.push(common[digit]);
    else bytes.push((digit - DIGITS) * DIGITS + text.charCodeAt(++index) - FIRST_DIGIT);
  }
  return Uint8Array.from(bytes);
}
