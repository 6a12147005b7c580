// Finds and starts ammo.js. This is the one file that names the package.

import Ammo from "npm:ammojs-typed@1.1.0/wasm";
import { RopekitError } from "../../common/mod.ts";

export type { Ammo };

/** A started copy of ammo.js. */
export type AmmoModule = typeof Ammo;

/** Where `ammo.wasm.wasm` is, or its bytes. */
export type WasmSource = string | URL | ArrayBuffer | Uint8Array;

const FILE_NAME = "ammo.wasm.wasm";

const byAddress = new Map<string | undefined, Promise<AmmoModule>>();
const byBytes = new WeakMap<object, Promise<AmmoModule>>();

/** Starts ammo.js once for each source. A failure is not remembered, so a game can try again. */
export function loadAmmo(wasm?: WasmSource): Promise<AmmoModule> {
  const source = wasm instanceof URL ? wasm.href : wasm;
  return typeof source === "object"
    ? once<ArrayBuffer | Uint8Array>(byBytes, source)
    : once(byAddress, source);
}

function once<Source extends WasmSource | undefined>(
  started: {
    get(source: Source): Promise<AmmoModule> | undefined;
    set(source: Source, module: Promise<AmmoModule>): unknown;
    delete(source: Source): unknown;
  },
  source: Source,
): Promise<AmmoModule> {
  const module = started.get(source) ?? start(source).catch((cause) => {
    started.delete(source);
    throw new RopekitError(
      "unavailable",
      `ammo.js could not start: ${cause instanceof Error ? cause.message : cause}\n` +
        `Serve ${FILE_NAME}, from the ammojs-typed package, beside your script, or pass its URL or ` +
        `bytes as ammoPhysics({ wasm }). A content security policy must allow 'wasm-unsafe-eval'.`,
      { cause },
    );
  });
  started.set(source, module);
  return module;
}

async function start(source: WasmSource | undefined): Promise<AmmoModule> {
  const settings = { printErr() {}, ...await locate(source) };
  // The glue assigns to `this.Ammo`, which fails in a module unless it is given a `this`.
  return await Ammo.call({}, settings) as AmmoModule;
}

async function locate(source: WasmSource | undefined): Promise<object> {
  if (typeof source === "object" && !(source instanceof URL)) return { wasmBinary: source };

  // In Deno and Node the glue reads files itself, by default the one beside it.
  const readsFiles = typeof Reflect.get(globalThis, "process")?.versions?.node === "string";
  if (source === undefined) return readsFiles ? {} : { wasmBinary: await download(usualPlaces()) };

  const address = String(source);
  if (readsFiles && !/^(https?|data|blob):/.test(address)) return { locateFile: () => address };
  return { wasmBinary: await download([address]) };
}

function usualPlaces(): string[] {
  // Vite rewrites this exact form to the address of the package's file. Others leave it as it is.
  const asset = new URL("ammojs-typed/ammo.wasm.wasm", import.meta.url).href;
  const script = import.meta.url;
  const beside = new URL(FILE_NAME, script).href;
  if (!asset.endsWith(`/ammojs-typed/${FILE_NAME}`)) return [asset, beside];

  // Vite's development server does not rewrite it in a package that it has bundled ahead.
  const packages = script.match(/^.*\/node_modules\//)?.[0];
  return packages ? [`${packages}ammojs-typed/ammo/${FILE_NAME}`, beside] : [beside];
}

async function download(addresses: string[]): Promise<ArrayBuffer> {
  const failures: string[] = [];
  for (const address of addresses) {
    try {
      const response = await fetch(address);
      const bytes = await response.arrayBuffer();
      // Many servers answer a missing file with their index page, and status 200.
      if (response.ok && new TextDecoder().decode(bytes.slice(0, 4)) === "\0asm") return bytes;
      failures.push(
        `${address} ${response.ok ? "is not WebAssembly" : `gave status ${response.status}`}.`,
      );
    } catch {
      failures.push(`${address} could not be fetched.`);
    }
  }
  throw new Error(failures.join(" "));
}
