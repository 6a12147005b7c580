import { freePort, until } from "../e2e/harness/mod.ts";
import { FROM_TARBALL } from "./projects.ts";

export const VITE = "node_modules/vite/bin/vite.js";

/** Starts a program in the Vite project, waits until it answers on `port`, and ends it on disposal. */
export async function startServer(program, args, port) {
  await using stack = new AsyncDisposableStack();
  stack.use(
    new Deno.Command(program, {
      args,
      cwd: FROM_TARBALL,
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

export async function startVite(...mode) {
  const port = await freePort();
  return await startServer("node", [
    VITE,
    ...mode,
    "--host",
    "127.0.0.1",
    "--port",
    String(port),
    "--strictPort",
  ], port);
}
