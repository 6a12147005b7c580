/** Set by `tests/run.ts` when it has made a network namespace. */
const namespaceAddress = Deno.env.get("ROPEKIT_TEST_ADDRESS");

/** Whether the tests have a network of their own, in which browsers need no special flags. */
export const HAS_OWN_NETWORK: boolean = namespaceAddress !== undefined;

/** Where WebRTC and servers should bind: the namespace's own interface, or else loopback. */
export const TEST_ADDRESS: string = namespaceAddress ?? "127.0.0.1";

/**
 * Where a TURN server relays from. It admits packets by their IP address alone, so at the peers' own
 * address it would pass on their direct probes, and they would find each other. Only Linux has a
 * second loopback address.
 */
export const TURN_ADDRESS: string = Deno.env.get("ROPEKIT_TEST_TURN_ADDRESS") ??
  (Deno.build.os === "linux" ? "127.0.0.2" : TEST_ADDRESS);

/** Below the ports that systems hand out, to listeners on port 0 and to outgoing connections. */
const CHOSEN_PORTS = { first: 20_000, count: 12_000 };

/**
 * A TCP port for a program that cannot choose its own. It is free on loopback and on the test
 * address, and the system will not hand it out before the program listens.
 */
export function freePort(): number {
  while (true) {
    const port = CHOSEN_PORTS.first + Math.floor(Math.random() * CHOSEN_PORTS.count);
    try {
      for (const hostname of ["127.0.0.1", TEST_ADDRESS]) Deno.listen({ hostname, port }).close();
      return port;
    } catch (error) {
      if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    }
  }
}

/** Whether something accepts TCP connections on a port. */
export async function isListening(port: number, hostname = TEST_ADDRESS): Promise<boolean> {
  try {
    (await Deno.connect({ hostname, port })).close();
    return true;
  } catch {
    return false;
  }
}
