// Builds: whether one is valid, and what it adds up to. It is pure; every peer shares it.

import { clamp, readOptions, rule } from "../common/mod.ts";
import { type Field, field } from "../net/mod.ts";
import type { Build, BuildReason, Problem } from "./api.ts";
import type { Stats } from "./definitions.ts";
import { isProblem, problem, type ProblemOf, shapeOf } from "./problem.ts";
import { type GearSettings, MAX_ID_LENGTH, MAX_SOCKETS, STAT_RANGES } from "./settings.ts";

export const BUILD_REASONS: readonly BuildReason[] = [
  "unknown-tool",
  "unknown-socket",
  "unknown-part",
  "wrong-socket",
  "duplicate-socket",
  "missing-part",
];

/** A build as it travels before the host has checked it. */
export function buildField(): Field<Build> {
  const id = field.text(MAX_ID_LENGTH);
  const parts = field.list(field.object({ socket: id, part: id }), MAX_SOCKETS);
  return field.object({ base: id, parts });
}

/** A tool's id stands for that tool with its standard parts. Anything else is left as it is. */
export function expand(settings: GearSettings, given: string | Build): Build {
  if (typeof given !== "string") return given;
  const parts = Object.entries(settings.tools[given]?.sockets ?? {})
    .flatMap(([socket, { standard }]) => standard === null ? [] : [{ socket, part: standard }]);
  return { base: given, parts };
}

/** A copy of data from outside if it is a valid build; else what is wrong with it. */
export function readBuild(settings: GearSettings, data: unknown): Build | Problem {
  const id = rule.text({ max: MAX_ID_LENGTH });
  const parts = rule.list(rule.object({ socket: id, part: id }), { max: MAX_SOCKETS });
  const build = shapeOf("build", () => readOptions<Build>("build", { base: id, parts }, data));
  return isProblem(build) ? build : checkBuild(settings, build) ?? build;
}

export function checkBuild(
  settings: GearSettings,
  { base, parts }: Build,
): ProblemOf<BuildReason> | undefined {
  const tool = settings.tools[base];
  if (!tool) return problem("unknown-tool", "build.base", base, "which is not a tool");

  const filled = new Set<string>();
  for (const [index, { socket, part }] of parts.entries()) {
    const entry = `build.parts[${index}]`;
    const wrong = checkEntry(settings, base, socket, part, `${entry}.`);
    if (wrong) return wrong;
    if (filled.has(socket)) {
      return problem("duplicate-socket", `${entry}.socket`, socket, "which is already filled");
    }
    filled.add(socket);
  }

  for (const [socket, { required }] of Object.entries(tool.sockets)) {
    if (!required || filled.has(socket)) continue;
    const message = `build.parts has nothing for the socket "${socket}", which "${base}" requires.`;
    return { reason: "missing-part", entry: "build.parts", message };
  }
}

/** What is wrong with putting a part, or none, in one socket of a tool that exists. */
export function checkEntry(
  settings: GearSettings,
  base: string,
  socket: string,
  part: string | null,
  path = "",
): ProblemOf<BuildReason> | undefined {
  const place = settings.tools[base].sockets[socket], entry = `${path}part`;
  if (!place) return problem("unknown-socket", `${path}socket`, socket, `which "${base}" lacks`);

  if (part === null) {
    if (!place.required) return undefined;
    return problem("missing-part", entry, part, `but "${socket}" must be filled`);
  }
  const kind = settings.parts[part]?.kind;
  if (kind === undefined) return problem("unknown-part", entry, part, "which is not a part");
  if (kind === place.takes) return undefined;
  return problem(
    "wrong-socket",
    entry,
    part,
    `a "${kind}", but "${socket}" takes "${place.takes}"`,
  );
}

export function withPart({ base, parts }: Build, socket: string, part: string | null): Build {
  const others = parts.filter((entry) => entry.socket !== socket);
  return { base, parts: part === null ? others : [...others, { socket, part }] };
}

/** The stats of a valid build with these tags on. The order of its parts does not matter. */
export function statsOf(settings: GearSettings, build: Build, tags: readonly string[] = []): Stats {
  const tool = settings.tools[build.base];
  const parts = build.parts.map(({ part }) => part).sort();
  const modifiers = [...parts.map((id) => settings.parts[id]), ...tags.map((id) => tool.tags[id])];

  const totals = new Map(Object.entries(tool.stats));
  for (const [name, amount] of modifiers.flatMap(({ add }) => Object.entries(add))) {
    totals.set(name, (totals.get(name) ?? 0) + amount);
  }
  for (const [name, factor] of modifiers.flatMap(({ multiply }) => Object.entries(multiply))) {
    totals.set(name, (totals.get(name) ?? 0) * factor);
  }

  const within = (name: keyof typeof STAT_RANGES) =>
    clamp(totals.get(name)!, STAT_RANGES[name].min, STAT_RANGES[name].max);
  // No penalty may take a tool's charges down to 0, which means that it has no limit.
  const fewest = tool.stats.charges > 0 ? 1 : 0;
  return {
    ...Object.fromEntries(totals),
    reach: within("reach"),
    reelSpeed: within("reelSpeed"),
    charges: Math.max(fewest, Math.round(within("charges"))),
    interval: within("interval"),
  };
}
