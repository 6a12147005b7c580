// A host with no player and no page, which keeps a crate in play for whoever joins.
//
//   deno run -A examples/headless_host.ts http://127.0.0.1:8000

import { carry, hostRoom, webrtc } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";

const [server = "http://127.0.0.1:8000"] = Deno.args;
const at = (x: number, y: number, z: number) => ({ x, y, z });

const physics = await ammoPhysics();
physics.addStatic({ shape: { kind: "box", size: at(60, 1, 60) }, position: at(0, -0.5, 0) });

const transport = webrtc({ server });
const room = await hostRoom({
  game: "fetch@1",
  physics,
  transport,
  features: [carry()],
  play: false,
  migration: false,
});
console.log(`Room ${room.code}`);

const spawnCrate = () =>
  room.carry.spawn({ shape: { kind: "box", size: at(0.5, 0.5, 0.5) }, position: at(0, 1, -5) });
spawnCrate();
room.bodies.on("fell-out", spawnCrate);
room.on("player-joined", (player) => room.pawns.spawn({ player, position: at(0, 0, 0) }));
room.carry.on("released", ({ pawn, reason }) => console.log(`Pawn ${pawn}: ${reason}`));

// With no frames to follow, a timer passes the time.
const timer = setInterval(() => room.update(performance.now()), 1000 / 60);
room.on("closed", () => clearInterval(timer));
Deno.addSignalListener("SIGINT", () => room.close());
