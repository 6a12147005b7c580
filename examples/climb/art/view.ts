// All that is drawn of a room.

import type { PawnId } from "ropekit";
import { createRopeView } from "ropekit/three";
import { CARRYING, type Posture } from "../../shared/scene/animation.ts";
import { Characters } from "../../shared/scene/characters.ts";
import type { Stage } from "../../shared/scene/stage.ts";
import * as THREE from "../../shared/scene/three.ts";
import type { ClimbRoom } from "../rules/setup.ts";
import { CHAIN_COLOR, chainLinks } from "./chain.ts";
import { showCourse } from "./course.ts";
import { showFreight } from "./freight.ts";

const CLINGING: Posture = { leftArm: [2.7, 0, 0], rightArm: [2.4, 0, 0] };

/** Returns what to call each frame, once the camera is in place. */
export function showRoom(
  room: ClimbRoom,
  { scene, camera }: Stage,
): (seconds: number, hidesOwnFigure: boolean) => void {
  const characters = new Characters(room, scene);
  const updateCourse = showCourse(room, scene), updateFreight = showFreight(room, scene);

  const ropes = createRopeView(room.ropes, {
    three: THREE,
    style: { thickness: 1.5 },
    presets: {
      lifeline: { color: CHAIN_COLOR, links: chainLinks() },
      hoist: { color: 0xfff3dc, thickness: 1.3 },
    },
  });
  scene.add(ropes.object);

  function gestureOf(pawn: PawnId): Posture {
    if (room.hauling.strainOn(pawn) === "hanging") return CLINGING;
    return room.hauling.heldBy(pawn) ? CARRYING : {};
  }

  return (seconds, hidesOwnFigure) => {
    characters.update(camera, seconds, gestureOf);
    const own = room.pawns.own === null ? undefined : characters.figureOf(room.pawns.own);
    if (own) own.root.visible = !hidesOwnFigure;

    updateCourse(seconds);
    updateFreight();
    ropes.update(camera);
  };
}
