// Ziplines and gear are the proof that a game can write what the kit has: they use public names alone.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { findPrivateUses } from "../../tools/private_uses.ts";
import { surveyPublicNames } from "../../tools/public_names.ts";

const pathOf = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

const FOLDERS = ["zipline", "gear"];
const filesIn = (folder) =>
  readdirSync(pathOf(folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => pathOf(`${folder}/${name}`));

const GIVEN = `
  import type { Field, Transport } from "../net/mod.ts";
  declare const field: Field<number>, transport: Transport;`;

/** Ways to reach what is not public: the code, and the names that must be found in it. */
const BREACHES = {
  "an import": [`import { seededRandom } from "../common/mod.ts";`, "seededRandom"],
  "a renamed import": [`import { ticksIn as clamp } from "../net/mod.ts";`, "clamp", "ticksIn"],
  "a type that no entry point exports": [`import type { Log } from "../common/mod.ts";`, "Log"],
  "an inline type import": [
    `type Own = import("../common/mod.ts").Log;`,
    "../common/mod.ts",
    "Log",
  ],
  "an export passed on": [`export { ticksIn } from "../net/mod.ts";`, "ticksIn"],
  "a whole module passed on": [`export * from "../net/mod.ts";`, "../net/mod.ts"],
  "a member of a namespace": [`import { vec } from "../common/mod.ts"; vec.within;`, "within"],
  "a whole namespace": [`import { vec } from "../common/mod.ts"; Object.values(vec);`, "vec"],
  "an internal member": [`${GIVEN} field.write;`, "write"],
  "an internal member, in brackets": [`${GIVEN} field["read"];`, "read"],
  "an internal member, destructured": [`${GIVEN} const { clock } = transport;`, "clock"],
  "an internal member, in a callback": [`${GIVEN} [field].map((each) => each.read);`, "read"],
  "an internal member, written": [
    `${GIVEN} const own: Field<number> = { ...field, read: () => 0 };`,
    "read",
  ],
  "a member of an internal member": [`${GIVEN} transport.host().close;`, "close", "host"],
  "a member behind a cast": [`${GIVEN} (field as any).write;`, "write"],
};

const breachPath = (name) => pathOf(`zipline/${name.replaceAll(/\W+/g, "_")}.ts`);

const survey = surveyPublicNames();
const sources = new Map([
  ...FOLDERS.flatMap(filesIn).map((path) => [path, readFileSync(path, "utf8")]),
  ...Object.entries(BREACHES).map(([name, [code]]) => [breachPath(name), code]),
]);
const uses = findPrivateUses(sources, survey);

for (const folder of FOLDERS) {
  Deno.test(`${folder}/ uses nothing that a game cannot`, () => {
    const files = filesIn(folder);
    assert.ok(files.length > 0);
    assert.deepEqual(files.flatMap((path) => uses.get(path).map((name) => `${path}: ${name}`)), []);
  });
}

for (const [name, [, ...names]] of Object.entries(BREACHES)) {
  Deno.test(`the check of public use finds ${name}`, () => {
    assert.deepEqual(uses.get(breachPath(name)), names);
  });
}

Deno.test("the check of public use finds a hook that is not public", () => {
  const path = pathOf("zipline/state.ts"), seam = pathOf("rope/seam.ts");
  const hook = readFileSync(seam, "utf8").indexOf('"after-cut"(');
  const members = new Set(survey.members);
  assert.ok(members.delete(`${seam}:${hook}`));

  const found = findPrivateUses(new Map([[path, sources.get(path)]]), { ...survey, members });
  assert.deepEqual(found.get(path), ["after-cut"]);
});
