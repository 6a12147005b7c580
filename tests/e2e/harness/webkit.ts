// WebKitGTK, which shares Safari's engine. Playwright drives only its own build, so this speaks
// WebDriver. It has no headless mode, and no WebRTC.

import { freePort } from "./network.ts";
import { requireProgram, startProgram } from "./programs.ts";

export interface WebKitWindow extends AsyncDisposable {
  /** The value of an expression in the page. */
  evaluate(expression: string): Promise<unknown>;
  key(type: "keyDown" | "keyUp", value: string): Promise<void>;
}

/** Starts a browser on a display of its own, and loads `url`. */
export async function openInWebKit(url: string): Promise<WebKitWindow> {
  await using stack = new AsyncDisposableStack();
  const home = await Deno.makeTempDir({ prefix: "ropekit-webkit-" });
  stack.defer(() => Deno.remove(home, { recursive: true }));

  const display = await startDisplay(stack), port = freePort();
  const prefix = ["env", `DISPLAY=:${display}`, "GDK_BACKEND=x11", `HOME=${home}`];
  stack.use(
    await startProgram("webkit", [`--port=${port}`], port, { address: "127.0.0.1", prefix }),
  );

  async function call(method: string, path: string, body?: object) {
    const address = `http://127.0.0.1:${port}/session${path}`;
    const response = await fetch(address, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit refused ${path}: ${value.error}. ${value.message}`);
    return value;
  }

  const { sessionId } = await call("POST", "", { capabilities: {} });
  stack.defer(() => call("DELETE", `/${sessionId}`));
  const command = (name: string, body: object) => call("POST", `/${sessionId}/${name}`, body);
  await command("url", { url });

  return Object.assign(stack.move(), {
    evaluate: (expression: string) =>
      command("execute/sync", { script: `return ${expression}`, args: [] }),
    key: (type: string, value: string) =>
      command("actions", { actions: [{ type: "key", id: "keys", actions: [{ type, value }] }] }),
  });
}

/** Xvfb picks a free display, and prints its number once it is ready. */
async function startDisplay(stack: AsyncDisposableStack): Promise<number> {
  const args = ["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"];
  const options = { args, stdin: "null", stdout: "piped", stderr: "null" } as const;
  const child = stack.use(new Deno.Command(requireProgram("xvfb"), options).spawn());

  let printed = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    printed += text;
    if (printed.endsWith("\n")) return Number(printed);
  }
  throw new Error("Xvfb exited before it opened a display.");
}
