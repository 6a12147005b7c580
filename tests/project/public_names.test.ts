import assert from "node:assert/strict";
import { appendNames, SNAPSHOT, surveyPublicNames } from "../../tools/public_names.ts";

const { names, undocumented, untyped } = surveyPublicNames();
const promised = Deno.readTextFileSync(SNAPSHOT).trimEnd().split("\n");

Deno.test("no public name has gone", () => {
  assert.deepEqual(promised.filter((name) => !names.includes(name)), []);
});

Deno.test("every public name is in the snapshot", () => {
  const advice = "If these are meant to be kept for ever, run: deno run -A tools/public_names.ts";
  const added = names.filter((name) => !promised.includes(name));
  assert.deepEqual(added, [], `${added.join("\n")}\n${advice}`);
});

Deno.test("adding a name forgets none that has gone", () => {
  const list = Deno.makeTempFileSync();
  try {
    Deno.writeTextFileSync(list, "gone\nkept\n");
    assert.deepEqual(appendNames(list, ["added", "kept"]), ["gone"]);
    assert.equal(Deno.readTextFileSync(list), "added\ngone\nkept\n");
  } finally {
    Deno.removeSync(list);
  }
});

Deno.test("every export, and every member of its types, has a doc comment", () => {
  assert.deepEqual(undocumented, []);
});

Deno.test("the public API has no any", () => {
  assert.deepEqual(untyped, []);
});
