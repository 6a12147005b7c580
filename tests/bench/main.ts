// `deno task bench [name…] [--json] [--seed N]`. Each benchmark is a folder here whose `mod.ts`
// exports `run({ seed })`, returning its figures by name.

import { parseArgs } from "node:util";

const known = [...Deno.readDirSync(import.meta.dirname!)]
  .filter((entry) => entry.isDirectory)
  .map((entry) => entry.name)
  .sort();

function fail(problem: string): never {
  console.error(`${problem}\nUsage: deno task bench [${known.join("|")}…] [--json] [--seed N]`);
  Deno.exit(2);
}

function readArguments() {
  try {
    const options = { json: { type: "boolean" }, seed: { type: "string", default: "1" } } as const;
    return parseArgs({ args: Deno.args, options, allowPositionals: true });
  } catch (error) {
    fail((error as Error).message);
  }
}

const { values, positionals } = readArguments();
const seed = Number(values.seed);
if (!Number.isInteger(seed)) fail(`--seed takes a whole number; got "${values.seed}".`);
for (const name of positionals) if (!known.includes(name)) fail(`There is no benchmark "${name}".`);

// Some engines chat on standard output, which is kept for the results.
const print = console.log;
console.log = console.error;

const results: Record<string, Record<string, number>> = {};
for (const name of positionals.length > 0 ? positionals : known) {
  const { run } = await import(`./${name}/mod.ts`);
  const figures = Object.entries<number>(await run({ seed }));
  results[name] = Object.fromEntries(figures.map(([key, n]) => [key, Number(n.toPrecision(5))]));
  if (values.json) continue;

  print(`\n${name}`);
  for (const [key, n] of Object.entries(results[name])) print(`  ${key.padEnd(34)}${n}`);
}
if (values.json) print(JSON.stringify(results));
