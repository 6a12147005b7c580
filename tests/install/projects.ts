// The folders outside the checkout that `prepare.ts` fills, and the tests play in.

import { join } from "node:path";

const scratch = Deno.env.get("ROPEKIT_TEST_SCRATCH");
if (!scratch) {
  throw new Error("These tests install packages first. Run: deno task test tests/install");
}

/** A git repository of the working tree, and after the build its `dist/`. */
export const SOURCE = join(scratch, "source");
/** A Vite project with the tarball installed. */
export const FROM_TARBALL = join(scratch, "from-tarball");
/** A Vite project with the tarball, React and the newest TypeScript. */
export const WITH_REACT = join(scratch, "with-react");
/** A project with the package installed from a git URL, and nothing else. */
export const FROM_GIT = join(scratch, "from-git");

/** Runs a program and returns what it printed. If it fails, the error holds all that it said. */
export async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd, stdin: "null" })
    .output();
  const [said, complained] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (success) return said;
  throw new Error(`${program} ${args.join(" ")} failed:\n${said}${complained}`);
}

/** Checks files with TypeScript 5 and 7, libraries included. If either objects, the error says why. */
export async function checkTypes(cwd: string, ...args: string[]): Promise<void> {
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "esnext"];
  for (const project of [FROM_TARBALL, WITH_REACT]) {
    await run(cwd, "node", join(project, "node_modules/typescript/bin/tsc"), ...flags, ...args);
  }
}
