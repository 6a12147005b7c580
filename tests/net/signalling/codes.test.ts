import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import { parseRoomCode } from "../../../net/signalling/protocol/codes.ts";
import { party } from "./party.ts";

Deno.test("a code is understood however it was typed or pasted", () => {
  const ways = [
    "K10MX5",
    "k10mx5",
    " k10-mx5\n",
    "K 1 0 \u2013 M X 5.",
    "klomxs",
    "KIONX5",
    "Ｋ１０ー　ｍｘ５",
    "\u043a1\u043e\u043c\u04455",
    "\u200bK10MX5\ufeff",
    "https://example.com/play?room=K10MX5",
    "https://example.com/?classroom=7&room=k10%20mx5&team=red#top",
    "https://example.com/#room=K10-MX5",
    "Join me: <https://example.com/?room=K10MX5>! See you",
  ];
  for (const typed of ways) assert.equal(parseRoomCode(typed), "K10MX5", typed);
});

Deno.test("what cannot be a code is not one", () => {
  const ways = ["", "K10MX", "K10MX55", "K10MXA", "https://example.com/", "?room=", "?room=%", 7];
  for (const typed of ways) assert.equal(parseRoomCode(typed), undefined, String(typed));
});

Deno.test("every code that the server gives out is already canonical", () => {
  for (let seed = 0; seed < 50; seed++) {
    const { code } = party(0, { seed }).host;
    assert.equal(parseRoomCode(code.toLowerCase()), code);
  }
});

Deno.test("any text gives a canonical code or none", () => {
  const text = fc.tuple(fc.constantFrom("", "?room="), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(text, (parts) => /^([0-9A-Z]{6})?$/.test(parseRoomCode(parts.join("")) ?? "")),
    { seed: 1, numRuns: 2000 },
  );
});
