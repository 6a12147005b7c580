// A game on a long slope, over real WebRTC whose links can be made worse. It draws nothing.

import { hauling, hostRoom, joinRoom, webrtc } from "../../../mod.ts";
import { withConditions } from "../../../net/testing/with_conditions.ts";
import { ammoPhysics } from "../../../physics/ammo/mod.ts";

/** It rises toward -Z, which is forward. In radians. */
const SLOPE = 0.25;

const physics = await ammoPhysics();
physics.addStatic({
  shape: { kind: "box", size: { x: 40, y: 1, z: 400 } },
  position: { x: 0, y: -0.6, z: 0 },
  rotation: { x: Math.sin(SLOPE / 2), y: 0, z: 0, w: Math.cos(SLOPE / 2) },
});

/** Hosts, or with a code joins. With a `link`, this side's transport has those conditions. */
async function enter({ code, link }) {
  const real = webrtc({ server: "/", relay: "never" });
  const transport = link ? withConditions(real, link) : real;
  const setup = { game: "slope@1", features: [hauling()], physics, transport };
  const room = await (code ? joinRoom({ ...setup, code }) : hostRoom(setup));

  const upsets = [];
  for (const name of ["status", "host-changed", "player-returned", "player-left"]) {
    room.on(name, () => upsets.push(name));
  }
  requestAnimationFrame(function frame(now) {
    room.update(now);
    requestAnimationFrame(frame);
  });

  Object.assign(globalThis, { room, transport, upsets });
  return room.code;
}

Object.assign(globalThis, { enter });
