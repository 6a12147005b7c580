// A host and a guest in one page, over real WebRTC, with an overlay on whichever the test picks.

import { carry, field, hostRoom, joinRoom, ropes, webrtc } from "../../mod.ts";
import { createOverlay, withConditions } from "../../overlay/mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";

const at = (x, y, z) => ({ x, y, z });
const box = (x, y, z) => ({ kind: "box", size: at(x, y, z) });

async function setUp(name) {
  const physics = await ammoPhysics();
  physics.addStatic({ shape: box(16, 1, 16), position: at(0, -0.5, 0) });
  const points = [at(-1, 0, -1), at(1, 0, -1), at(1, 0, 1), at(-1, 0, 1), at(0, 2, 0)];
  physics.addStatic({ shape: { kind: "hull", points }, position: at(2, 0, -5) });
  return {
    game: "overlay@1",
    physics,
    features: [ropes(), carry()],
    transport: withConditions(webrtc({ server: location.origin, iceServers: [], remember: false })),
    profileFields: { name: field.text(40) },
    profile: { name },
  };
}

const setups = { host: await setUp("host"), guest: await setUp("<img src=x onerror=alert(1)>") };
const host = await hostRoom(setups.host);
host.on(
  "player-joined",
  (player) => host.pawns.spawn({ player, position: at(-player.isHost * 2, 0, 0) }),
);
host.carry.spawn({ kind: "crate", shape: box(0.6, 0.6, 0.6), position: at(0.8, 0.3, -1) });

// It looks along -Z from (0, 2, 7), with a field of view of 53°.
const camera = {
  projectionMatrix: {
    elements: [2 * innerHeight / innerWidth, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0],
  },
  matrixWorldInverse: { elements: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, -7, 1] },
};

const rooms = { host }, presses = [];
let overlay;
requestAnimationFrame(function frame(now) {
  for (const room of Object.values(rooms)) room.update(now);
  overlay?.update(now, globalThis.game.camera);
  requestAnimationFrame(frame);
});
rooms.guest = await joinRoom({ ...setups.guest, code: host.code });

document.documentElement.style.cssText =
  "height: 100%; background: linear-gradient(#6f9fd0, #35502e)";
addEventListener("pointerdown", ({ target }) => presses.push(target.localName));
addEventListener("pointermove", ({ buttons }) => buttons && presses.push("drag"));
addEventListener("keydown", ({ code }) => presses.push(code));

globalThis.game = {
  rooms,
  setups,
  presses,
  camera,
  show(who, options) {
    overlay?.dispose();
    overlay = createOverlay(rooms[who], { transport: setups[who].transport, ...options });
    return overlay;
  },
};
