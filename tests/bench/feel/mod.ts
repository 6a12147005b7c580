import { measureCourse } from "./course.ts";
import { seedsFrom } from "./player.ts";
import { measureSwinging } from "./swinging.ts";

export async function run({ seed }) {
  const seeds = seedsFrom(seed);
  return { ...await measureCourse(seeds), ...await measureSwinging(seeds) };
}
