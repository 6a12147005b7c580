import { hostRoom, joinRoom, webrtc, ziplines } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";

const at = (x: number, y: number, z = 0) => ({ x, y, z });

// Every peer builds the level itself: a floor and two walls.
const physics = await ammoPhysics();
for (const position of [at(10, -10), at(-10, 5), at(30, 5)]) {
  physics.addStatic({ shape: { kind: "box", size: at(20, 20, 20) }, position });
}

// Join the room that the address names, or else host one.
const transport = webrtc({ server: location.origin });
const setup = { game: "first@1", physics, transport, features: [ziplines()] };
const room = await joinRoom({ ...setup, code: location.hash.slice(1) }).catch((error) => {
  if (error.code !== "no-such-room") throw error;
  return hostRoom(setup);
});
location.hash = room.code!;

// Only the host makes things, and any peer may become the host.
if (room.isHost) room.ropes.spawn({ preset: "zipline", from: at(1, 4), to: at(19, 2.5) });
room.on("player-joined", (player) => {
  if (room.isHost) room.pawns.spawn({ player, position: at(3, 0) });
});

// A player acts by requests. They show at once, and the host may refuse them.
const keys = new Set<string>();
onkeyup = ({ code }) => keys.delete(code);
onkeydown = ({ code, repeat }) => {
  keys.add(code);
  if (repeat || room.pawns.own === null) return;

  const near = room.ropes.nearestToPoint(room.pawns.view(room.pawns.own)!.eye);
  if (near && code === "KeyE") room.ziplines.mount(near.rope);
  if (near && code === "KeyX") room.ropes.cut(near.rope, { at: near.at });
};
room.requests.on("result", ({ reason }) => {
  document.querySelector("output")!.value = reason ? `Refused: ${reason}` : "";
});

// Each frame: give input, update the room, and draw it.
const pen = document.querySelector("canvas")!.getContext("2d")!;
const points = new Float32Array(800);
pen.setTransform(40, 0, 0, -40, 0, 400);

requestAnimationFrame(function frame(now) {
  room.pawns.input({ move: { right: Number(keys.has("KeyD")) - Number(keys.has("KeyA")) } });
  room.update(now);

  pen.clearRect(0, 0, 20, 10);
  for (const pawn of room.pawns.ids()) {
    const { x, y } = room.pawns.view(pawn)!.position;
    pen.fillRect(x - 0.3, y, 0.6, 1.8);
  }
  for (const rope of room.ropes.ids()) {
    const count = room.ropes.points(rope, points);
    for (let i = 0; i < count; i++) pen.fillRect(points[3 * i], points[3 * i + 1], 0.1, 0.1);
  }
  requestAnimationFrame(frame);
});
