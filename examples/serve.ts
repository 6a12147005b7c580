/**
 * `deno task start`: serves the examples, and the signalling server that their players meet on.
 *
 * Each folder here that has an `index.html` is served at `/<name>/`, and the playground at `/`. A
 * folder's `main.ts` or `main.tsx` is bundled as `main.js` when it is asked for, so an edit shows
 * on reloading.
 *
 * @module
 */

import { existsSync, readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createSignallingServer, type SignallingServerOptions } from "../net/server/mod.ts";
import { ammoWasmPath } from "../physics/ammo/wasm_path.ts";

/** The settings of {@link serveExamples}. */
export interface ExamplesOptions {
  /** Default 8000. With 0 the system picks a free one. */
  port?: number;
  /** Whether other machines may connect. Default false: loopback alone. */
  lan?: boolean;
  /** The folder that holds the examples' folders. Default this one. */
  root?: string;
  /** The pages' content security policy. Default {@link STRICT_POLICY}. */
  policy?: string;
  /** The signalling server's settings. */
  signalling?: SignallingServerOptions;
}

/** A running server. Disposing of it closes every socket. */
export interface ExamplesServer extends AsyncDisposable {
  /** The playground's address, such as `http://127.0.0.1:8000/`. */
  readonly url: string;
}

/** All that the kit needs of a page: its own origin, WebAssembly, and a worker for hidden tabs. */
export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; " +
  "worker-src 'self' blob:; object-src 'none'; base-uri 'none'";

const FRONT_PAGE = "playground";
/** Has no page of its own, but holds the style sheet that the games share. */
const SHARED = "shared";
const ENTRIES = ["main.ts", "main.tsx"];
const CONFIG = fileURLToPath(new URL("../deno.json", import.meta.url));

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  ".css": "text/css; charset=utf-8",
  ".glb": "model/gltf-binary",
  ".html": "text/html; charset=utf-8",
  ".jpg": "image/jpeg",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webp": "image/webp",
};

const USAGE = `Usage: deno task start [--port N] [--lan]

  --port N   the port to listen on, from 0 (any free one) to 65535; default 8000
  --lan      let other machines on the network connect; default this machine alone`;

/** Starts the server. Throws `Deno.errors.AddrInUse` if the port is taken. */
export async function serveExamples(options: ExamplesOptions = {}): Promise<ExamplesServer> {
  const { port = 8000, lan = false, policy = STRICT_POLICY } = options;
  const { root = fileURLToPath(new URL(".", import.meta.url)) } = options;

  await using stack = new AsyncDisposableStack();
  const signalling = await createSignallingServer(options.signalling);
  stack.defer(() => signalling.close());

  const bundler = stack.use(new Bundler());
  const address = { hostname: lan ? "0.0.0.0" : "127.0.0.1", port, onListen() {} };

  const server = Deno.serve(address, async (request, info) => {
    const handled = await signalling.handle(request, info);
    if (handled) return handled;

    const response = await answer(request, root, bundler);
    response.headers.set("content-security-policy", policy);
    response.headers.set("x-content-type-options", "nosniff");
    response.headers.set("cache-control", "no-cache");
    return response;
  });

  // The sockets close first, or the listener would wait for them.
  stack.defer(async () => {
    await signalling.close();
    await server.shutdown();
  });
  return Object.assign(stack.move(), { url: `http://127.0.0.1:${server.addr.port}/` });
}

function examplesIn(root: string): string[] {
  return readdirSync(root).filter((name) => existsSync(join(root, name, "index.html"))).sort();
}

async function answer(request: Request, root: string, bundler: Bundler): Promise<Response> {
  if (request.method !== "GET" && request.method !== "HEAD") {
    return new Response("Only GET and HEAD.", { status: 405, headers: { allow: "GET, HEAD" } });
  }

  const { pathname, search } = new URL(request.url);
  const names = pathname.slice(1).split("/");
  const example = [...examplesIn(root), SHARED].includes(names[0]) ? names.shift() : undefined;

  // Without the slash, the page's relative addresses would lead to the playground's files.
  if (names.length === 0) {
    return new Response(null, { status: 302, headers: { location: `${pathname}/${search}` } });
  }

  // Plain names alone, so that no path leaves its folder or reaches a hidden file.
  if (names.at(-1) === "") names.splice(-1, 1, "index.html");
  if (!names.every((name) => /^\w[\w.-]*$/.test(name))) return notFound();

  const path = names.join("/");
  const folder = join(root, example ?? FRONT_PAGE);
  const entry = ENTRIES.map((name) => join(folder, name)).find(existsSync);

  if (path === "main.js" && entry) return await bundler.respond(entry);
  return await readFile(path === "ammo.wasm.wasm" ? await ammoWasmPath() : join(folder, path));
}

async function readFile(path: string): Promise<Response> {
  const bytes = await Deno.readFile(path).catch(() => undefined);
  if (bytes) return found(bytes, extname(path));

  // Browsers ask for this by themselves, and log an error if it is missing.
  return path.endsWith("favicon.ico") ? new Response(null, { status: 204 }) : notFound();
}

function found(body: BodyInit, extension: string): Response {
  const type = CONTENT_TYPES[extension] ?? "application/octet-stream";
  return new Response(body, { headers: { "content-type": type } });
}

function notFound(): Response {
  return new Response("There is no such page.", { status: 404 });
}

/** Runs `deno bundle`. Requests that come while an entry is being bundled share the result. */
class Bundler implements AsyncDisposable {
  readonly #underWay = new Map<string, Promise<Deno.CommandOutput>>();

  async respond(entry: string): Promise<Response> {
    const { success, stdout, stderr } = await (this.#underWay.get(entry) ?? this.#start(entry));
    if (success) return found(stdout, ".js");

    console.error(`${entry} could not be bundled:\n${new TextDecoder().decode(stderr)}`);
    return new Response("It could not be bundled. The server's log says why.", { status: 500 });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.allSettled(this.#underWay.values());
  }

  #start(entry: string): Promise<Deno.CommandOutput> {
    const args = ["bundle", "--quiet", "--platform=browser", `--config=${CONFIG}`, entry];
    const output = new Deno.Command(Deno.execPath(), { args }).output()
      .finally(() => this.#underWay.delete(entry));

    this.#underWay.set(entry, output);
    return output;
  }
}

function readFlags(args: string[]): { port: number; lan: boolean; help: boolean } {
  const { values: { port, lan, help } } = parseArgs({
    args,
    options: {
      port: { type: "string", default: "8000" },
      lan: { type: "boolean", default: false },
      help: { type: "boolean", short: "h", default: false },
    },
  });

  if (/^\d{1,5}$/.test(port) && Number(port) <= 65535) return { port: Number(port), lan, help };
  throw new Error(`--port must be a whole number from 0 to 65535; got ${JSON.stringify(port)}.`);
}

function announce(url: string, lan: boolean): void {
  console.log(`The playground is at ${url}`);

  for (const name of examplesIn(fileURLToPath(new URL(".", import.meta.url)))) {
    if (name !== FRONT_PAGE) console.log(`  another example:   ${url}${name}/`);
  }
  for (const { family, address } of lan ? Deno.networkInterfaces() : []) {
    if (family !== "IPv4" || address.startsWith("127.")) continue;
    console.log(`  on your network:   ${url.replace("127.0.0.1", address)}`);
  }
}

async function main(args: string[]): Promise<number> {
  let flags;
  try {
    flags = readFlags(args);
  } catch (error) {
    console.error(`${error instanceof Error ? error.message : error}\n\n${USAGE}`);
    return 2;
  }
  if (flags.help) {
    console.log(USAGE);
    return 0;
  }

  const stopped = new Promise<void>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, resolve);
  });

  try {
    await using server = await serveExamples(flags);
    announce(server.url, flags.lan);
    await stopped;
    return 0;
  } catch (error) {
    const isBusy = error instanceof Deno.errors.AddrInUse;
    if (!isBusy && !(error instanceof Deno.errors.PermissionDenied)) throw error;

    const fault = isBusy ? "is in use" : "is not open to this user";
    console.error(`Port ${flags.port} ${fault}. Choose another with --port N.`);
    return 1;
  }
}

if (import.meta.main) Deno.exitCode = await main(Deno.args);
