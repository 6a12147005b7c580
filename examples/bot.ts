// A bot is an ordinary client. This one plays fetch in the room of `headless_host.ts`.
//
//   deno run -A examples/bot.ts <room code> http://127.0.0.1:8000

import { carry, joinRoom, webrtc } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";

const [code, server = "http://127.0.0.1:8000"] = Deno.args;
const at = (x: number, y: number, z: number) => ({ x, y, z });

const physics = await ammoPhysics();
physics.addStatic({ shape: { kind: "box", size: at(60, 1, 60) }, position: at(0, -0.5, 0) });

const transport = webrtc({ server });
const room = await joinRoom({ game: "fetch@1", physics, transport, features: [carry()], code });

function think(): void {
  const { own } = room.pawns, [crate] = room.carry.ids();
  if (own === null || crate === undefined || room.requests.pending().length > 0) return;

  const here = room.pawns.view(own)!.position, there = room.bodies.pose(crate)!.position;
  if (room.carry.heldBy() === crate) {
    room.carry.throw({ direction: at(-here.x, 8, -here.z), strength: 0.7 });
  } else if (room.carry.check.grab(crate) === undefined && there.y < 0.5) {
    room.carry.grab(crate);
  } else {
    const yaw = Math.atan2(here.x - there.x, here.z - there.z);
    room.pawns.input({ move: { forward: 1 }, look: { yaw, pitch: 0 } });
  }
}

const timer = setInterval(() => {
  think();
  room.update(performance.now());
}, 1000 / 60);

room.on("closed", ({ message }) => {
  clearInterval(timer);
  console.log(message);
});
Deno.addSignalListener("SIGINT", () => room.close());
