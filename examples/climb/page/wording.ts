import { COURSES } from "../rules/course.ts";

/** Such as `2:07.4`. */
export function clock(seconds: number): string {
  const tenths = Math.floor(seconds * 10);
  return `${Math.floor(tenths / 600)}:${(tenths % 600 / 10).toFixed(1).padStart(4, "0")}`;
}

/** Such as `The Ridge (1 of 2)`. */
export function titleOf(key: string | null): string {
  const index = COURSES.findIndex((course) => course.key === key);
  return index < 0 ? "" : `${COURSES[index].title} (${index + 1} of ${COURSES.length})`;
}
