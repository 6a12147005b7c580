import type { Build, Problem, WorkingBuild } from "./api.ts";
import { checkEntry, readBuild, statsOf, withPart } from "./builds.ts";
import { isProblem } from "./problem.ts";
import type { GearSettings } from "./settings.ts";

/** Lets a player edit a valid build, and keeps it valid. */
export function workingBuild(settings: GearSettings, start: Build): WorkingBuild {
  let build = start;

  function replace(data: unknown): Problem | undefined {
    const read = readBuild(settings, data);
    if (isProblem(read)) return read;
    build = read;
  }

  return {
    stats: () => statsOf(settings, build),
    export: () => structuredClone(build),
    fit: (socket, part) =>
      checkEntry(settings, build.base, socket, part) ?? replace(withPart(build, socket, part)),

    import(data) {
      if (typeof data !== "string") return replace(data);
      let parsed: unknown;
      try {
        parsed = JSON.parse(data);
      } catch {
        return { reason: "malformed", entry: "build", message: "build is text, but not JSON." };
      }
      return replace(parsed);
    },
  };
}
