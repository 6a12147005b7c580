import { pathToFileURL } from "node:url";
import { rule } from "../../common/mod.ts";
import { type Invocation, readFlags, usage } from "./flags.ts";
import { startInstance } from "./instance.ts";
import { journal } from "./journal.ts";
import { listen } from "./listener.ts";
import { type IceProvider, readSettings } from "./options.ts";

/** Runs the server until it is told to stop. Returns the exit code: 2 for a bad flag, 1 for a fault. */
export async function runCommand(args: string[]): Promise<number> {
  let invocation;
  try {
    invocation = readFlags(args, (name) => Deno.env.get(name) || undefined);
  } catch (error) {
    console.error(`${messageOf(error)}\nRun it with --help to see the flags.`);
    return 2;
  }

  try {
    if (invocation === "help") console.log(usage());
    else await serve(invocation);
    return 0;
  } catch (error) {
    const isBusy = error instanceof Error && "code" in error && error.code === "EADDRINUSE";
    console.error(
      isBusy
        ? "The port is in use. Choose another with --port N."
        : `The server could not start. ${messageOf(error)}`,
    );
    return 1;
  }
}

async function serve({ port, hostname, quiet, iceModule, options }: Invocation): Promise<void> {
  const write = quiet ? () => {} : (line: string) => console.log(line);
  const log = journal(write);

  const stopped = new Promise<void>((resolve) => {
    Deno.addSignalListener("SIGINT", resolve);
    if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", resolve);
  });

  const iceServers = iceModule === undefined ? undefined : await loadProvider(iceModule);
  const instance = await startInstance(readSettings({ ...options, iceServers, log: write }));
  const listener = await listen(instance, hostname, port);

  const host = hostname.includes(":") ? `[${hostname}]` : hostname;
  log("listening", { url: `http://${host}:${listener.port}${instance.settings.path}` });
  if (options.secret === undefined) {
    log("warning", {
      message: "Without --secret or ROPEKIT_SECRET, a room's code can be squatted after a restart.",
    });
  }

  await stopped;
  await instance.close();
  listener.close();
  log("stopped", {});
}

async function loadProvider(path: string): Promise<IceProvider> {
  const module = await import(pathToFileURL(path).href);
  return rule.callback<IceProvider>()(module.default, "The default export of --ice-module");
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
