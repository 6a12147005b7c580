/** Digits, and the letters that neither look like a digit nor rhyme with one another. */
const ALPHABET = "0123456789FHKMRTUWXY";

const CODE_LENGTH = 6;

/** A code in its canonical form. */
export const CODE_PATTERN: RegExp = new RegExp(`^[${ALPHABET}]{${CODE_LENGTH}}$`);

/** For a symbol, the capitals that people type in its place: Latin, then Cyrillic, then Greek. */
const LOOK_ALIKES: Readonly<Record<string, string>> = {
  "0": "OQD\u041e\u039f",
  "1": "IL|\u0406\u0399",
  "2": "Z\u0396",
  "3": "\u0417",
  "5": "S\u0405",
  "6": "G",
  "8": "B\u0412\u0392",
  H: "\u041d\u0397",
  K: "\u041a\u039a",
  M: "N\u041c\u039c",
  T: "\u0422\u03a4",
  U: "V",
  X: "\u00d7\u0425\u03a7",
  Y: "\u0423\u03a5",
};

/** Spaces, invisible characters, and punctuation, with what an input method gives for a dash. */
const FILLER = /[\s\p{P}\p{Cf}<>`\u2212\u30fc]/gu;

const MAX_TYPED_LENGTH = 4096;

/**
 * The canonical form of a room code as a person typed or pasted it, or `undefined` if it cannot be
 * one. Letter case, spaces, dashes, look-alike and full-width characters are forgiven, and so is a
 * whole invite link with `?room=CODE` or `#room=CODE`.
 */
export function parseRoomCode(typed: string): string | undefined {
  if (typeof typed !== "string" || typed.length > MAX_TYPED_LENGTH) return undefined;

  const invited = /[?#&]room=([^&#\s]*)/i.exec(typed.normalize("NFKC"));
  const bare = (invited ? unescaped(invited[1]) : typed).normalize("NFKC").replace(FILLER, "");
  const code = Array.from(bare.toUpperCase(), intendedSymbol).join("");
  return CODE_PATTERN.test(code) ? code : undefined;
}

/** The code that a digest of at least six bytes stands for. */
export function codeFromDigest(digest: Uint8Array): string {
  let value = digest.subarray(0, 6).reduce((sum, byte) => sum * 256 + byte, 0);
  let code = "";
  while (code.length < CODE_LENGTH) {
    code += ALPHABET[value % ALPHABET.length];
    value = Math.floor(value / ALPHABET.length);
  }
  return code;
}

function intendedSymbol(character: string): string {
  for (const symbol in LOOK_ALIKES) if (LOOK_ALIKES[symbol].includes(character)) return symbol;
  return character;
}

function unescaped(text: string): string {
  return new URLSearchParams(`room=${text}`).get("room") ?? "";
}
