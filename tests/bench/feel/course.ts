// A client walks off a platform onto a zipline, jumps off, grabs a crate on the move, drops it,
// grabs another, throws it, and runs a third into a wall.

import { quat, vec } from "../../../common/mod.ts";
import { at, box, distance } from "../../scene.ts";
import { scriptedClient } from "./player.ts";

const VERBS = ["mount", "dismount", "grab", "throw"];

const CRATE = 0.6;
const WALL_FACE = -110;

/** Seconds after a mount by which easing has brought the rider onto the line. */
const EASED_AFTER = 2;

function level(physics) {
  physics.addStatic({ shape: box(3, 3, 6), position: at(0, 1.5, 2) });
  physics.addStatic({ shape: box(20, 6, 0.3), position: at(0, 3, WALL_FACE - 0.15) });
}

/** How far a crate's deepest corner is beyond the wall's face. */
function depthInWall({ position, rotation }) {
  const halves = [at(CRATE / 2, 0, 0), at(0, CRATE / 2, 0), at(0, 0, CRATE / 2)];
  const reach = halves.reduce((sum, half) => sum + Math.abs(quat.rotate(rotation, half).z), 0);
  return WALL_FACE - (position.z - reach);
}

/** Plays the course. With `withheld`, it stops after not making that press. */
async function play(seed, withheld?) {
  using script = await scriptedClient(seed, at(0, 3, 3), level);
  const { game, player, pawn } = script, { host } = game;
  const line = host.ropes.spawn({ preset: "zipline", from: at(0, 5.4, 4), to: at(0, 3.4, -50) });
  const crates = [-50, -66, -86].map((z) =>
    host.carry.spawn({ shape: box(CRATE), mass: 8, position: at(0.9, CRATE / 2, z) })
  );
  script.run(1);

  const drawn = [], pressedOn = {}, figures = { rideDriftCm: 0, wallOverlapCm: 0 };
  const ridingFor = game.rooms.map(() => 0);
  script.watch(() => {
    drawn.push(
      [player.pawns.view(pawn), ...crates.map((crate) => player.bodies.pose(crate))].map((
        { position },
      ) => vec.copy(position)),
    );

    game.rooms.forEach((room, index) => {
      const ride = room.ziplines.rideOf(pawn);
      ridingFor[index] = ride ? ridingFor[index] + 1 / 60 : 0;
      if (ridingFor[index] > EASED_AFTER) {
        const drift = distance(
          room.pawns.view(pawn).position,
          room.ziplines.hangPoint(line, ride.place),
        );
        figures.rideDriftCm = Math.max(figures.rideDriftCm, drift * 100);
      }
      figures.wallOverlapCm = Math.max(
        figures.wallOverlapCm,
        depthInWall(room.bodies.pose(crates[2])) * 100,
      );
    });
  });

  const reach = (crate) => script.runUntil("a crate", () => !player.carry.check.grab(crate));
  const presses = [
    ["mount", () => script.run(0.4), () => player.ziplines.mount(line)],
    ["dismount", () => script.run(2.5), () => player.ziplines.dismount()],
    ["grab", () => reach(crates[0]), () => player.carry.grab(crates[0])],
    ["drop", () => {}, () => player.carry.drop()],
    ["grab", () => reach(crates[1]), () => player.carry.grab(crates[1])],
    ["throw", () => {}, () => player.carry.throw({ direction: at(-1, 0.4, -1) })],
    ["grab", () => reach(crates[2]), () => player.carry.grab(crates[2])],
  ];

  player.pawns.input({ move: { forward: 1 } });
  for (const [verb, approach, press] of presses) {
    approach();
    pressedOn[verb] ??= drawn.length;
    if (verb === withheld) {
      script.run(0.5);
      return { drawn };
    }
    const figure = `${verb === "drop" || verb === "throw" ? "release" : verb}Corrections`;
    figures[figure] = (figures[figure] ?? 0) + script.ask(press);
  }

  // Six sevenths of a sprint is 6 m/s.
  player.pawns.input({ move: { forward: 6 / 7 }, sprint: true });
  script.runUntil("the wall", () => player.pawns.view(pawn).position.z < WALL_FACE + 1.2);
  script.run(1);
  if (host.carry.heldBy(pawn) !== crates[2]) {
    throw new Error(`With seed ${seed}, the crate was lost at the wall.`);
  }
  return { figures, drawn, pressedOn };
}

/** The worst of each figure. A response is timed against the same seed's run without that press. */
export async function measureCourse(seeds) {
  const worst = {};
  for (const [index, seed] of seeds.entries()) {
    const { figures, drawn, pressedOn } = await play(seed);

    const verb = VERBS[index % VERBS.length], without = (await play(seed, verb)).drawn;
    const differsOn = without.findIndex((places, frame) =>
      places.some((place, which) => distance(place, drawn[frame][which]) > 0.001)
    );
    if (differsOn < pressedOn[verb]) {
      throw new Error(`With seed ${seed}, the ${verb} changed nothing that is drawn.`);
    }

    for (
      const [name, value] of Object.entries({
        ...figures,
        responseTicks: differsOn - pressedOn[verb] + 1,
      })
    ) {
      worst[name] = Math.max(worst[name] ?? 0, value);
    }
  }
  return worst;
}
