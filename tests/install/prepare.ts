// Builds the package from a copy of the working tree, and installs it as a user would.

import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { FROM_GIT, FROM_TARBALL, run, SOURCE, WITH_REACT } from "./projects.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

async function install(project: string, ...packages: string[]): Promise<void> {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  cpSync(join(ROOT, "tests/install/play.js"), join(project, "play.js"));
  await run(project, "npm", "install", "--prefer-offline", ...packages);
}

console.log("Building the package and installing it, for the tests of each way to install…");

const files = await run(
  ROOT,
  "git",
  "ls-files",
  "-z",
  "--cached",
  "--others",
  "--exclude-standard",
);
for (const file of files.split("\0")) {
  if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(SOURCE, file));
}
await run(SOURCE, "git", "init", "--quiet");
await run(SOURCE, "git", "add", "--all");
await run(
  SOURCE,
  "git",
  "-c",
  "user.name=test",
  "-c",
  "user.email=test@example.com",
  "commit",
  "-qm",
  "Copy",
);

await run(SOURCE, Deno.execPath(), "task", "build");
await run(
  SOURCE,
  Deno.execPath(),
  "cache",
  "--no-config",
  "--no-lock",
  "mod.ts",
  "physics/ammo/mod.ts",
  "physics/rapier/mod.ts",
);

const tarball = join(SOURCE, "dist", `${manifest.name}-${manifest.version}.tgz`);
await install(
  FROM_TARBALL,
  tarball,
  "vite@8.4.5",
  "typescript@5.9.3",
  "@dimforge/rapier3d-compat@0.21.0",
  "three@0.187.0",
  "@types/three@0.187.0",
);
await install(
  WITH_REACT,
  tarball,
  "vite@8.4.5",
  "@vitejs/plugin-react@6.4.0",
  "typescript@7.1.2",
  "react@19.3.1",
  "react-dom@19.3.1",
  "@react-three/fiber@9.8.2",
  "three@0.187.0",
  "@types/react@19.3.4",
  "@types/react-dom@19.3.0",
  "@types/three@0.187.0",
);
await install(FROM_GIT, `git+${pathToFileURL(SOURCE)}`);
