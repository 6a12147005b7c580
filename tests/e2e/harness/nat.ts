// A machine as a cloud provides one: it has a private address, and a router maps a public one to it.
//
//   the tests' namespace ── router ── machine
//
// The router also hides the tests behind a public address of their own, with a new port for each
// destination. It does not send the machine's packets for its own public address back to it.

import { HAS_OWN_NETWORK } from "./network.ts";
import { requireProgram } from "./programs.ts";

/** Both public addresses are from the ranges for documentation, and exist only in the router. */
export const MACHINE = { publicAddress: "203.0.113.10", privateAddress: "10.0.0.4" };
const PLAYERS_ADDRESS = "198.51.100.7";

export interface MachineBehindNat extends AsyncDisposable {
  /** The words that run a command on the machine. */
  readonly prefix: string[];
}

/** `ports` are those that the router lets in, in nftables' notation. */
export async function machineBehindNat(ports: string): Promise<MachineBehindNat> {
  if (!HAS_OWN_NETWORK) throw new Error("This test needs `deno task test` to make a namespace.");
  const { publicAddress, privateAddress } = MACHINE;

  await using stack = new AsyncDisposableStack();
  const router = stack.use(await namespace()), machine = stack.use(await namespace());

  await run(
    [],
    `ip link add wan type veth peer name outside netns ${router.pid}
     ip address add 10.78.0.1/24 dev wan
     ip link set wan addrgenmode none up
     ip route add ${publicAddress} via 10.78.0.2`,
  );
  stack.defer(() => run([], "ip link delete wan"));

  await run(
    router.prefix,
    `ip link add inside type veth peer name eth0 netns ${machine.pid}
     ip address add 10.78.0.2/24 dev outside
     ip address add 10.0.0.1/24 dev inside
     ip link set outside up
     ip link set inside up
     ip route add 10.77.0.0/16 via 10.78.0.1
     echo 1 > /proc/sys/net/ipv4/ip_forward
     ${requireProgram("nftables")} 'table ip nat {
       chain inward {
         type nat hook prerouting priority dstnat;
         iif outside ip daddr ${publicAddress} meta l4proto { tcp, udp } th dport { ${ports} } dnat to ${privateAddress};
       }
       chain players {
         type nat hook postrouting priority srcnat;
         oif inside snat to ${PLAYERS_ADDRESS} random;
       }
     }'`,
  );
  await run(
    machine.prefix,
    `ip link set lo up
     ip address add ${privateAddress}/24 dev eth0
     ip link set eth0 addrgenmode none up
     ip route add default via 10.0.0.1`,
  );

  return Object.assign(stack.move(), { prefix: machine.prefix });
}

/** A network namespace, which lasts as long as the process that waits in it. */
async function namespace(): Promise<AsyncDisposable & { pid: number; prefix: string[] }> {
  const args = ["-n", "sh", "-c", "echo ready && exec cat"];
  const child = new Deno.Command("unshare", { args, stdin: "piped", stdout: "piped" }).spawn();
  for await (const _ready of child.stdout) break;

  return {
    pid: child.pid,
    prefix: ["nsenter", `--net=/proc/${child.pid}/ns/net`],
    async [Symbol.asyncDispose]() {
      await child.stdin.close();
      await child.status;
    },
  };
}

async function run(prefix: string[], script: string): Promise<void> {
  const [program, ...args] = [...prefix, "sh", "-ec", script];
  const { success, stderr } = await new Deno.Command(program, { args }).output();
  if (!success) throw new Error(`Setting up the NAT failed: ${new TextDecoder().decode(stderr)}`);
}
