// `deno task soak [--seeds A..B] [--story]`. It goes on past a failure, and exits with 1 if any.

import { parseArgs } from "node:util";
import { soak } from "./soak.ts";

function fail(problem: string): never {
  console.error(`${problem}\nUsage: deno task soak [--seeds A..B] [--story]`);
  Deno.exit(2);
}

function readArguments() {
  try {
    const options = {
      seeds: { type: "string", default: "1..20" },
      story: { type: "boolean" },
    } as const;
    return parseArgs({ args: Deno.args, options }).values;
  } catch (error) {
    fail((error as Error).message);
  }
}

const { seeds, story } = readArguments();
const [, from, to = from] = seeds.match(/^(\d{1,9})(?:\.\.(\d{1,9}))?$/) ?? [];
const first = Number(from), last = Number(to);
if (!(first <= last)) fail(`--seeds takes one seed, or a range such as 1..100; got "${seeds}".`);

const failed: number[] = [], totals: Record<string, number> = {};
for (let seed = first; seed <= last; seed++) {
  try {
    const counts = await soak(seed, story ? console.log : undefined);
    for (const key in counts) totals[key] = (totals[key] ?? 0) + counts[key];
  } catch (error) {
    failed.push(seed);
    console.log(story ? error : (error as Error).message);
  }
  if ((seed - first) % 50 === 49 && seed < last) console.log(`… up to seed ${seed}`);
}

const count = last - first + 1;
console.log(`${count - failed.length} of ${count} seeds hold.`);
if (failed.length < count) {
  console.log(Object.entries(totals).map(([key, sum]) => `${key}: ${Math.round(sum)}`).join(", "));
}
if (failed.length > 0) {
  console.log(`These fail: ${failed.join(", ")}. Add --story to see what happens in one.`);
  Deno.exit(1);
}
