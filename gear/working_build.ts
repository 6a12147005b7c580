import type { Build, Problem, WorkingBuild } from "./api.ts";
import { checkEntry, readBuild, statsOf, withPart } from "./builds.ts";
import { isProblem } from "./problem.ts";
import type { GearSettings } from "./settings.ts";
import type { Draft, ShownDrafts } from "./shown_drafts.ts";

/** Lets a player edit a valid build, and keeps it valid. */
export function workingBuild(
  settings: GearSettings,
  shown: ShownDrafts,
  start: Build,
): WorkingBuild {
  const draft: Draft = { build: start };

  function replace(data: unknown): Problem | undefined {
    const read = readBuild(settings, data);
    if (isProblem(read)) return read;
    draft.build = read;
  }

  return {
    stats: () => statsOf(settings, draft.build),
    export: () => structuredClone(draft.build),
    fit: (socket, part) =>
      checkEntry(settings, draft.build.base, socket, part) ??
        replace(withPart(draft.build, socket, part)),
    show: () => void (shown.own = draft),
    hide() {
      if (shown.own === draft) shown.own = null;
    },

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
