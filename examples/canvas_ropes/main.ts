// The solver alone, on a 2D canvas: no room, no network and no physics engine.

import { createRopeWorld, type RopeHandle } from "ropekit/solver";

const PIXELS_PER_METRE = 50;
/** In metres: how near the pointer must pass to a rope to cut it. */
const BLADE_RADIUS = 0.2;
const BALL = { x: 8, y: 3, radius: 1.5 };

const at = (x: number, y: number) => ({ x, y, z: 0 });
const world = await createRopeWorld();
world.addCollider({ shape: { kind: "sphere", radius: BALL.radius }, position: at(BALL.x, BALL.y) });
world.addCollider({ shape: { kind: "box", size: { x: 60, y: 1, z: 20 } }, position: at(8, -0.5) });

const ropes = new Set<RopeHandle>();
for (let row = 0; row < 5; row++) {
  const from = at(1 + row, 9.5), to = at(15 - row, 9.5);
  ropes.add(
    world.add({ from, to, length: 19 - 3 * row, segments: 48, pinned: "both", damping: 0.3 }),
  );
}

const canvas = document.querySelector("canvas")!, pen = canvas.getContext("2d")!;
pen.setTransform(PIXELS_PER_METRE, 0, 0, -PIXELS_PER_METRE, 0, canvas.height);
pen.lineWidth = 0.06;

function cutAt(x: number, y: number): void {
  for (const rope of [...ropes]) {
    const nearest = world.nearestToPoint(rope, at(x, y));
    const isNearAnEnd = Math.min(nearest.at, world.length(rope) - nearest.at) < 0.5;
    if (nearest.distance > BLADE_RADIUS || isNearAnEnd) continue;

    ropes.delete(rope);
    for (const piece of world.split(rope, nearest.at)) ropes.add(piece);
  }
}

let blade = at(0, 0);

// On the window, since a swipe may begin and end outside the canvas.
onpointerdown = onpointermove = ({ type, isPrimary, buttons, clientX, clientY }) => {
  if (!isPrimary) return;
  const { left, bottom, width } = canvas.getBoundingClientRect();
  const metres = canvas.width / width / PIXELS_PER_METRE;
  const to = at((clientX - left) * metres, (bottom - clientY) * metres);
  const from = type === "pointerdown" ? to : blade;
  blade = to;
  if (!buttons) return;

  // A quick swipe is reported as points far apart, so the blade goes along the line between them.
  const dx = to.x - from.x, dy = to.y - from.y;
  const steps = Math.floor(Math.hypot(dx, dy) / BLADE_RADIUS) + 1;
  for (let step = 1; step <= steps; step++) {
    cutAt(from.x + dx * step / steps, from.y + dy * step / steps);
  }
};

const points = new Float32Array(771);
let last: number | undefined;

requestAnimationFrame(function frame(now) {
  world.step((now - (last ?? now)) / 1000);
  last = now;

  pen.clearRect(0, 0, 16, 10);
  pen.beginPath();
  pen.arc(BALL.x, BALL.y, BALL.radius, 0, 2 * Math.PI);
  for (const rope of ropes) {
    const count = world.points(rope, points);
    pen.moveTo(points[0], points[1]);
    for (let i = 1; i < count; i++) pen.lineTo(points[3 * i], points[3 * i + 1]);
  }
  pen.stroke();
  requestAnimationFrame(frame);
});
