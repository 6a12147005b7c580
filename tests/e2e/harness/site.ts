import { join } from "node:path";
import {
  type ExamplesOptions,
  type ExamplesServer,
  serveExamples,
} from "../../../examples/serve.ts";

const PAGE = '<!doctype html><title>Test</title><script type="module" src="main.js"></script>';

/**
 * Serves a blank page that runs `script`, as an example is served: bundled, under the strict
 * policy, with ammo.js's wasm beside it and a signalling server at the same origin.
 */
export async function servePage(
  script: URL,
  options: Pick<ExamplesOptions, "policy" | "signalling" | "port"> = {},
): Promise<ExamplesServer> {
  await using stack = new AsyncDisposableStack();
  const root = await Deno.makeTempDir({ prefix: "ropekit-page-" });
  stack.defer(() => Deno.remove(root, { recursive: true }));

  const folder = join(root, "playground");
  await Deno.mkdir(folder);
  await Deno.writeTextFile(join(folder, "index.html"), PAGE);
  // The package declares no side effects, so a bundler drops a bare import of one of its files.
  await Deno.writeTextFile(join(folder, "main.ts"), `import(${JSON.stringify(script.href)});`);

  const { url } = stack.use(await serveExamples({ port: 0, root, ...options }));
  return Object.assign(stack.move(), { url });
}
