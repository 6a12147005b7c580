// Hosts the playground without a browser, for as long as it runs. With `deno task start` running:
//
//   deno run -A examples/playground/host.ts http://127.0.0.1:8000/

import { hostRoom, webrtc } from "ropekit";
import { setup } from "./level/setup.ts";
import { loadWorld } from "./level/world.ts";

const [server = "http://127.0.0.1:8000/"] = Deno.args;

const physics = await loadWorld();
const room = await hostRoom({ ...setup(physics, ""), transport: webrtc({ server }), play: false });
setInterval(() => room.update(performance.now()), 1000 / 60);

console.log(`Join at ${new URL(`?room=${room.code}`, server)}`);
