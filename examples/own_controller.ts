// A game that brings its own movement code: a hoverboard with a boost. Declaring its input and its
// state is all that it takes to gain prediction, ziplines, and slowing down under a load.
//
//   deno run -A examples/own_controller.ts

import { carry, controller, field, hostRoom, type Vec3, ziplines } from "ropekit";
import { ammoPhysics } from "ropekit/ammo";

// The game's own code, which knows nothing of the network.

interface Board {
  position: Vec3;
  velocity: Vec3;
  /** Seconds until it can boost again. */
  recharge: number;
}

const TOP_SPEED = 8, GRIP = 4, BOOST = 6, GRAVITY = 9.81;

function glide(board: Board, wish: Vec3, boost: boolean, seconds: number, pace: number): void {
  const { position, velocity } = board, boosts = boost && board.recharge === 0;
  board.recharge = boosts ? 1 : Math.max(0, board.recharge - seconds);

  for (const axis of ["x", "z"] as const) {
    velocity[axis] += (wish[axis] * TOP_SPEED * pace - velocity[axis]) * GRIP * seconds;
    if (boosts) velocity[axis] += wish[axis] * BOOST * pace;
  }
  velocity.y -= GRAVITY * seconds;
  for (const axis of ["x", "y", "z"] as const) position[axis] += velocity[axis] * seconds;
}

// The adapter.

export const hoverboard = controller({
  name: "hoverboard",
  input: { boost: field.button() },
  state: { recharge: field.number({ step: 1 / 60, min: 0, max: 1 }) },

  step(board, { wish, input, seconds, speedFactor, slide }) {
    const from = { ...board.position };
    glide(board, wish, input.boost === "pressed", seconds, speedFactor);

    const position = slide(from, board.position), isGrounded = position.y > board.position.y;
    if (isGrounded) board.velocity.y = 0;
    return { ...board, position, mode: isGrounded ? "gliding" : "falling" };
  },
});

// A solo game. With a transport, and `joinRoom` on other machines, nothing above changes.

if (import.meta.main) {
  const physics = await ammoPhysics();
  physics.addStatic({
    shape: { kind: "box", size: { x: 200, y: 1, z: 200 } },
    position: { x: 0, y: -0.5, z: 0 },
  });

  const features = [hoverboard, ziplines(), carry()] as const;
  const room = await hostRoom({ game: "hoverboard@1", physics, features });
  const pawn = room.pawns.spawn({ player: room.player, position: { x: 0, y: 0, z: 0 } });
  const line = room.ropes.spawn({
    preset: "zipline",
    from: { x: 0, y: 2.8, z: 0 },
    to: { x: 0, y: 2.8, z: -20 },
  });

  room.ziplines.on("dismounted", ({ reason }) => console.log(`Off the line: ${reason}`));
  room.ziplines.mount(line);
  room.pawns.input({ move: { forward: 1 } });

  for (let frame = 0; frame <= 300; frame++) {
    room.hoverboard.input({ boost: frame === 240 });
    room.update(frame * 1000 / 60);

    const { mode, position } = room.pawns.view(pawn)!;
    if (frame % 60 === 0) console.log(`${frame / 60} s: ${mode}, ${-position.z.toFixed(1)} m out`);
  }
  room.close();
  physics.dispose();
}
