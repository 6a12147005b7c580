import { hostRoom, joinRoom, webrtc, ziplines } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";

const at = (x: number, y: number, z = 0) => ({ x, y, z });
const physics = await ammoPhysics(), shape = { kind: "box", size: at(20, 20, 20) } as const;
for (const position of [at(10, -10), at(-10, 5), at(30, 5)]) physics.addStatic({ shape, position });
const transport = webrtc({ server: location.origin });
const setup = { game: "first@1", physics, transport, features: [ziplines()] };
const room = await joinRoom({ ...setup, code: location.hash.slice(1) })
  .catch((error) => error.code === "no-such-room" ? hostRoom(setup) : Promise.reject(error));
location.hash = room.code!; // The page's address is now the invite.

if (room.isHost) room.ropes.spawn({ preset: "zipline", from: at(1, 4), to: at(19, 2.5) });
const position = at(3, 0);
room.on("player-joined", (player) => room.isHost && room.pawns.spawn({ player, position }));

const held: Record<string, number> = { KeyA: 0, KeyD: 0 }, note = document.querySelector("output")!;
onkeydown = onkeyup = ({ type, code, repeat }) => {
  const down = held[code] = Number(type === "keydown"), { own } = room.pawns;
  room.pawns.input({ move: { right: held.KeyD - held.KeyA } });
  const near = down && !repeat && own && room.ropes.nearestToPoint(room.pawns.view(own)!.eye);
  if (near && code === "KeyE") room.ziplines.mount(near.rope);
  if (near && code === "KeyX") room.ropes.cut(near.rope, { at: near.at });
};
room.requests.on("result", ({ reason }) => note.value = reason ? `Refused: ${reason}` : "");

const pen = document.querySelector("canvas")!.getContext("2d")!, points = new Float32Array(800);
pen.setTransform(40, 0, 0, -40, 0, 400); // 40 pixels to a metre, and y is up.
requestAnimationFrame(function frame(now) {
  room.update(now);
  pen.clearRect(0, 0, 20, 10);
  const feet = [...room.pawns.ids()].map((pawn) => room.pawns.view(pawn)!.position);
  for (const { x, y } of feet) pen.fillRect(x - 0.3, y, 0.6, 1.8);
  for (const rope of room.ropes.ids()) {
    const count = room.ropes.points(rope, points);
    for (let i = 0; i < count; i++) pen.fillRect(points[3 * i], points[3 * i + 1], 0.1, 0.1);
  }
  requestAnimationFrame(frame);
});
