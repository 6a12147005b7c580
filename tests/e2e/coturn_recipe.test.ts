import assert from "node:assert/strict";
import { meet, PLAYER_PAGE, playerIn } from "../net/webrtc/meeting.ts";
import { launchChromium, programTest, servePage, startProgram } from "./harness/mod.ts";
import { MACHINE, machineBehindNat } from "./harness/nat.ts";

const DOCS = Deno.readTextFileSync(new URL("../../docs/deploying.md", import.meta.url));
const RECIPE = DOCS.match(/```ini\n([^]*?)```/)[1];

/** Two tabs meet, with coturn run from `recipe`. Each may be held to TURN. Returns their routes. */
async function routesWith(recipe, ...policies) {
  const secret = crypto.randomUUID(), address = `${MACHINE.publicAddress}:3478`;
  await using stack = new AsyncDisposableStack();
  const folder = await Deno.makeTempDir({ prefix: "ropekit-coturn-" });
  stack.defer(() => Deno.remove(folder, { recursive: true }));
  await Deno.writeTextFile(`${folder}/conf`, recipe.replace("secret=...", `secret=${secret}`));

  await using machine = await machineBehindNat("3478, 49152-65535");
  await using _coturn = await startProgram(
    "coturn",
    ["-c", `${folder}/conf`, `--pidfile=${folder}/pid`, `--userdb=${folder}/users`, "-l", "stdout"],
    3478,
    { prefix: machine.prefix, address: MACHINE.publicAddress },
  );

  const signalling = { stun: [`stun:${address}`], turn: { urls: [`turn:${address}`], secret } };
  await using site = await servePage(PLAYER_PAGE, { signalling });
  await using browser = await launchChromium();
  const tabs = [await browser.open(site.url), await browser.open(site.url)];

  const routes = [];
  for (const [host, client] of policies) {
    const options = { server: site.url, iceTransportPolicy: host };
    routes.push(await meet(...tabs.map(playerIn), options, { iceTransportPolicy: client }));
    for (const { page } of tabs) await page.reload();
  }
  return routes;
}

const NEEDS = ["coturn", "chromium", "nftables"];

programTest("the docs' coturn recipe carries links from behind NAT", NEEDS, async () => {
  const routes = await routesWith(RECIPE, ["relay", "relay"], ["all", "relay"], ["relay", "all"]);

  assert.deepEqual(routes, ["turn", "turn", "turn"]);
});

programTest("behind NAT, coturn carries nothing without external-ip", NEEDS, async () => {
  const routes = await routesWith(RECIPE.replace(/^external-ip.*/m, ""), ["relay", "relay"]);

  assert.deepEqual(routes, ["relay"]);
});
