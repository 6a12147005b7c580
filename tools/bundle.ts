/** Runs `deno bundle` for a browser, minified, and returns what it printed. */
export async function bundle(args: readonly string[]): Promise<Uint8Array> {
  return await run(Deno.execPath(), [
    "bundle",
    "--quiet",
    "--platform=browser",
    "--minify",
    ...args,
  ]);
}

/** Runs a program from the project's root. If it fails, the error holds what it said. */
export async function run(program: string, args: readonly string[]): Promise<Uint8Array> {
  const cwd = new URL("..", import.meta.url);
  const { success, stdout, stderr } = await new Deno.Command(program, { args: [...args], cwd })
    .output();
  if (success) return stdout;
  throw new Error(`${program} ${args.join(" ")} failed:\n${new TextDecoder().decode(stderr)}`);
}
