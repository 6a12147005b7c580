import { freePort, TEST_ADDRESS, TURN_ADDRESS } from "./network.ts";
import { startProgram } from "./programs.ts";

/** Starts a TURN server that takes short-lived credentials made from `secret`. */
export async function startCoturn(): Promise<AsyncDisposable & { url: string; secret: string }> {
  const port = freePort();
  const secret = crypto.randomUUID();

  await using stack = new AsyncDisposableStack();
  const folder = await Deno.makeTempDir({ prefix: "ropekit-coturn-" });
  stack.defer(() => Deno.remove(folder, { recursive: true }));

  const args = [
    ...["-n", "--no-cli", "--no-tls", "--no-dtls", "--allow-loopback-peers", "--log-file=stdout"],
    `--listening-ip=${TEST_ADDRESS}`,
    `--listening-port=${port}`,
    `--relay-ip=${TURN_ADDRESS}`,
    `--pidfile=${folder}/pid`,
    `--userdb=${folder}/users`,
    ...["--realm=ropekit.test", "--use-auth-secret", `--static-auth-secret=${secret}`],
  ];
  stack.use(await startProgram("coturn", args, port));

  return Object.assign(stack.move(), { url: `turn:${TEST_ADDRESS}:${port}`, secret });
}
