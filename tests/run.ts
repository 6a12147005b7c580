/**
 * `deno task test [paths and flags]`: runs `deno test` in a network of its own.
 *
 * Inside a network namespace nothing that a test or a browser sends can leave the machine, and
 * browsers find an interface for WebRTC as they do at a player's home. So all that needs the
 * registry happens first: dependencies are cached, and each `prepare.ts` beside a chosen test is
 * run. It and the tests share the folder named by `ROPEKIT_TEST_SCRATCH`, which is removed after.
 *
 * Tests that wait on real time, for a browser, a socket or another process, run one file to every
 * two cores, each in its own namespace. Those on the simulated clock run beside them at the lowest
 * priority, and so use the time that they spend waiting.
 *
 * Where no namespace can be made, or with `ROPEKIT_TEST_NETWORK=loopback`, tests use loopback. The
 * two kinds then take turns, and real-time files run one at a time.
 *
 * @module
 */

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

const ADDRESS = "10.77.0.1";

/** A second address, for a TURN server. On `lo`, where browsers do not take it for their own. */
const TURN_ADDRESS = "10.77.1.1";

/** The default route leads to the pair's other end, where nobody listens. */
const NETWORK_SETUP = [
  "ip link set lo up",
  `ip address add ${TURN_ADDRESS}/32 dev lo`,
  "ip link add near type veth peer name far",
  `ip address add ${ADDRESS}/24 dev near`,
  "ip link set far addrgenmode none up",
  "ip link set near addrgenmode none up",
  "ip route add default via 10.77.0.2",
].join(" && ");

/** Lets more than one test file use native WebRTC. */
const PRELOAD = `--preload=${import.meta.resolve("./e2e/harness/own_addon.ts")}`;

/** Flags whose value may follow as a word of its own, and could be mistaken for a path. */
const FLAGS_WITH_VALUES = ["--filter", "--config", "-c", "--junit-path", "--reporter"];

/** An ordinary user's PATH often lacks the folders that hold `ip`. */
const PATH = [Deno.env.get("PATH"), "/usr/sbin", "/sbin"].join(delimiter);

/** The commands under way, which an interrupt is passed on to. */
const running = new Set<Deno.ChildProcess>();
let interrupted = false;

async function run([program, ...args]: string[], options?: Deno.CommandOptions): Promise<number> {
  if (interrupted) return 130;

  const child = new Deno.Command(program, { args, ...options }).spawn();
  running.add(child);
  // Piped output is printed in one piece, so that commands that run at once do not mix their lines.
  const output = options?.stdout === "piped" ? new Response(child.stdout).text() : undefined;
  const { code } = await child.status;
  running.delete(child);
  if (output) console.log((await output).trimEnd());
  return code;
}

/** Runs `command` on each file, `atOnce` at a time, and returns the files on which it failed. */
async function runEach(
  command: string[],
  files: string[],
  atOnce: number,
  env: Record<string, string>,
): Promise<string[]> {
  const waiting = files.values(), failed: string[] = [];
  const stdout = files.length > 1 ? "piped" : "inherit";
  await Promise.all(Array.from({ length: atOnce }, async () => {
    for (const file of waiting) {
      if (await run([...command, file], { env, stdout }) !== 0) failed.push(file);
    }
  }));
  return failed;
}

function scriptsUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return /\.tsx?$/.test(path) ? [path] : [];

  const names = readdirSync(path).filter((name) => name !== "node_modules");
  return names.flatMap((name) => scriptsUnder(join(path, name)));
}

function usesRealTime(test: string): boolean {
  return /\b(e2e|net.server|net.webrtc)\b/.test(dirname(test)) ||
    /harness\/|Deno\.Command/.test(readFileSync(test, "utf8"));
}

async function cacheDependencies(tests: string[], scratch: string): Promise<void> {
  // Pages and child processes are not imported by their tests, so whole folders are cached.
  const folders = new Set([...tests.map(dirname), "examples"]);
  const scripts = new Set([...folders].flatMap(scriptsUnder));
  if (await run([Deno.execPath(), "cache", "--quiet", "--no-check", ...scripts]) !== 0) {
    console.warn("Not every dependency could be cached. Tests that need a missing one will fail.");
  }

  // The first `deno bundle` on a machine fetches esbuild.
  const empty = join(scratch, "empty.js");
  await Deno.writeTextFile(empty, "");
  await run([Deno.execPath(), "bundle", "--quiet", empty], { stdout: "null" });
}

/** The words that run a command in a new namespace, if this machine and user may make one. */
async function namespacePrefix(): Promise<string[] | undefined> {
  if (Deno.build.os !== "linux") return undefined;
  if (Deno.env.get("ROPEKIT_TEST_NETWORK") === "loopback") return undefined;

  for (const flags of Deno.uid() === 0 ? ["-n", "-rn"] : ["-rn"]) {
    const prefix = ["unshare", flags, "sh", "-c", `${NETWORK_SETUP} && exec "$@"`, "sh"];
    const trial = run([...prefix, "true"], { env: { PATH }, stderr: "null" });
    if (await trial.catch(() => 1) === 0) return prefix;
  }
  return undefined;
}

async function runTests(args: string[], scratch: string): Promise<number> {
  const isPath = (word: string, index: number) =>
    !FLAGS_WITH_VALUES.includes(args[index - 1]) && !word.startsWith("-");
  const given = args.filter(isPath), flags = args.filter((word, index) => !isPath(word, index));

  const testsUnder = (path: string) =>
    existsSync(path) ? scriptsUnder(path).filter((file) => file.endsWith(".test.ts")) : [];
  const empty = given.find((path) => testsUnder(path).length === 0);
  if (empty !== undefined) {
    console.error(`There are no tests at ${empty}.`);
    return 1;
  }
  const tests = (given.length > 0 ? given : ["tests"]).flatMap(testsUnder).sort();
  await cacheDependencies(tests, scratch);

  const env: Record<string, string> = { PATH, ROPEKIT_TEST_SCRATCH: scratch };
  for (const script of new Set(tests.map((test) => join(dirname(test), "prepare.ts")))) {
    const code = existsSync(script)
      ? await run([Deno.execPath(), "run", "-A", script], { env })
      : 0;
    if (code === 0) continue;
    console.error(`${script} failed, so no tests were run.`);
    return code;
  }

  const prefix = await namespacePrefix();
  if (prefix) {
    env.ROPEKIT_TEST_ADDRESS = ADDRESS;
    env.ROPEKIT_TEST_TURN_ADDRESS = TURN_ADDRESS;
  } else {
    console.warn("The tests have no network namespace, and run on loopback.");
  }

  const command = [...prefix ?? [], Deno.execPath(), "test", "-A", "--no-check", PRELOAD, ...flags];
  const timed = tests.filter(usesRealTime),
    simulated = tests.filter((test) => !timed.includes(test));
  const yielding = prefix && timed.length > 0 ? ["nice", "-n", "19"] : [];
  const simulating = simulated.length > 0
    ? run([...yielding, ...command, "--parallel", ...simulated], { env })
    : 0;
  if (!prefix) await simulating;

  // A browser's processes need two cores between them.
  const atOnce = prefix ? Math.max(navigator.hardwareConcurrency >> 1, 1) : 1;
  const failed = await runEach(command, timed, atOnce, env);
  if (await simulating !== 0) failed.push("the tests on the simulated clock");
  if (interrupted) return 130;
  if (failed.length > 0) console.error(`\nThere were failures in ${failed.join(", ")}.`);
  return failed.length > 0 ? 1 : 0;
}

for (const signal of ["SIGINT", "SIGTERM"] as const) {
  Deno.addSignalListener(signal, () => {
    interrupted = true;
    for (const child of running) child.kill(signal);
  });
}

const scratch = await Deno.makeTempDir({ prefix: "ropekit-tests-" });
try {
  Deno.exitCode = await runTests(Deno.args, scratch);
} finally {
  await Deno.remove(scratch, { recursive: true });
}
