import { join } from "node:path";
import { freePort, until } from "../e2e/harness/mod.ts";
import { FROM_TARBALL, WITH_REACT } from "./projects.ts";

/** A project's Vite. One that has none is built and served by another's. */
export const viteOf = (project) =>
  join(project === WITH_REACT ? project : FROM_TARBALL, "node_modules/vite/bin/vite.js");

/** Starts a program in a project, waits until it answers on `port`, and ends it on disposal. */
export async function startServer(project, program, args, port) {
  await using stack = new AsyncDisposableStack();
  stack.use(
    new Deno.Command(program, {
      args,
      cwd: project,
      stdin: "null",
      stdout: "null",
      stderr: "null",
    }).spawn(),
  );

  const url = `http://127.0.0.1:${port}/`;
  await until(
    `${args.join(" ")} to listen`,
    () => fetch(url).then((response) => response.arrayBuffer(), () => false),
  );
  return Object.assign(stack.move(), { url });
}

export async function startVite(project, ...mode) {
  const port = freePort();
  return await startServer(project, "node", [
    viteOf(project),
    ...mode,
    "--host",
    "127.0.0.1",
    "--port",
    String(port),
    "--strictPort",
  ], port);
}

/** Starts the signalling server by the guide's command, on another port. */
export function startSignalling(project, port) {
  const guide = Deno.readTextFileSync(new URL("../../docs/guide.md", import.meta.url));
  const args = guide.match(/npx --yes deno\S+ (run .*)/)[1].replace("8787", port).split(" ");
  return startServer(project, Deno.execPath(), args, port);
}
