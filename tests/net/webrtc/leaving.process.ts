// Two players link up and leave, and a third gives up while linking. Then nothing is left to do.

import { until } from "../../e2e/harness/until.ts";
import { Player } from "./player.ts";

const [server, bindAddress] = Deno.args;
const [host, client, quitter] = [new Player(), new Player(), new Player()];

host.enter({ server, bindAddress });
const code = await until("a room code", () => host.state().code);
client.enter({ server, bindAddress }, code);
console.log(await until("the link", () => host.state().route && client.state().route));

quitter.enter({ server, bindAddress }, code);
await until("the third to enter", () => quitter.state().code);
for (const player of [quitter, client, host]) player.leave();
