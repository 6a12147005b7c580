// Programs that tests need and that a developer may lack.

import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { isListening } from "./network.ts";
import { until } from "./until.ts";

const PROGRAMS = {
  chromium: { names: ["chromium", "chromium-browser", "google-chrome"], debian: "chromium" },
  firefox: { names: ["firefox-esr", "firefox"], debian: "firefox-esr" },
  coturn: { names: ["turnserver"], debian: "coturn" },
  redis: { names: ["redis-server", "valkey-server"], debian: "redis-server" },
  nftables: { names: ["nft"], debian: "nftables" },
  webkit: { names: ["WebKitWebDriver"], debian: "webkit2gtk-driver" },
  xvfb: { names: ["Xvfb"], debian: "xvfb" },
};

export type Program = keyof typeof PROGRAMS;

/** The program's path, if it is on the PATH. */
export function findProgram(program: Program): string | undefined {
  const folders = Deno.env.get("PATH")?.split(delimiter) ?? [];
  const paths = PROGRAMS[program].names.flatMap((name) => folders.map((at) => join(at, name)));
  return paths.find(isExecutable);
}

/** The program's path. Throws, saying how to install it, if there is none. */
export function requireProgram(program: Program): string {
  const path = findProgram(program);
  if (path === undefined) throw new Error(`This test ${howToInstall([program])}`);
  return path;
}

/** A test that is ignored, saying what to install, when a program is missing. In CI it fails. */
export function programTest(
  name: string,
  needs: readonly Program[],
  body: (context: Deno.TestContext) => void | Promise<void>,
): void {
  const missing = needs.filter((program) => findProgram(program) === undefined);

  Deno.test({
    name: missing.length === 0 ? name : `${name} (${howToInstall(missing)})`,
    ignore: missing.length > 0 && Deno.env.get("CI") !== "true",
    fn(context) {
      needs.forEach(requireProgram);
      return body(context);
    },
  });
}

/** A `programTest` that needs Chromium. */
export function browserTest(name: string, body: Parameters<typeof programTest>[2]): void {
  programTest(name, ["chromium"], body);
}

/**
 * Starts a server, waits until it listens on `port`, and ends it on disposal. `address` is by default
 * the test address, and `prefix` is the words of a command that runs it.
 */
export async function startProgram(
  program: Program,
  args: string[],
  port: number,
  { address, prefix = [] }: { address?: string; prefix?: string[] } = {},
): Promise<AsyncDisposable> {
  const [first, ...rest] = [...prefix, requireProgram(program), ...args];
  const command = new Deno.Command(first, {
    args: rest,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  });
  const child = command.spawn();

  let exited = false;
  const exit = child.status.then(() => exited = true);
  const stop = async () => {
    if (!exited) child.kill("SIGKILL");
    await exit;
  };

  try {
    await until(`${program} to listen`, () => {
      if (exited) throw new Error(`${program} exited before it listened on port ${port}.`);
      return isListening(port, address);
    });
  } catch (error) {
    await stop();
    throw error;
  }
  return { [Symbol.asyncDispose]: stop };
}

function howToInstall(programs: readonly Program[]): string {
  const packages = programs.map((program) => PROGRAMS[program].debian).join(" ");
  return `needs ${programs.join(" and ")}: sudo apt-get install ${packages}`;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
