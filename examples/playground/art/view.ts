// All that is drawn of a room.

import { createRopeView, type RopeViewOptions } from "ropekit/three";
import { Characters } from "../../shared/scene/characters.ts";
import type { Stage } from "../../shared/scene/stage.ts";
import * as THREE from "../../shared/scene/three.ts";
import type { PlaygroundRoom } from "../level/setup.ts";
import { showMachines } from "./machines.ts";
import { showProps } from "./props.ts";
import { showGrasps } from "./sofa.ts";
import { gestureOf, showTools } from "./tools.ts";

/** Returns what to call each frame, once the camera is in place. */
export function showRoom(
  room: PlaygroundRoom,
  { scene, camera }: Stage,
): (seconds: number, hidesOwnFigure: boolean) => void {
  const characters = new Characters(room, scene);
  const updateProps = showProps(room.bodies, scene);
  const updateMachines = showMachines(room.interactables, scene);
  const updateTools = showTools(room, characters, scene);
  const updateGrasps = showGrasps(room, characters, scene);

  const looks: RopeViewOptions = {
    three: THREE,
    style: { thickness: 1.6 },
    presets: {
      cable: { look: "steel", thickness: 4 },
      frayed: { color: 0xfff3dc, thickness: 1.1 },
      grapple: { color: 0x3a3040, thickness: 2 },
      hanger: { thickness: 1.1 },
      hawser: { color: 0x2aa9b0, thickness: 1 },
      "main-cable": { color: 0xe5533d, thickness: 1.4 },
      net: { color: 0xffc23d, thickness: 1.5 },
      rubber: { color: 0xff4f7b, thickness: 2.4 },
      swing: { color: 0xe5533d },
      tackle: { color: 0xfff3dc, thickness: 1.3 },
    },
  };
  // The second view draws this player's grapple line until the host's rope arrives.
  const ropeViews = [room.ropes, room.swings.pendingLines].map((ropes) =>
    createRopeView(ropes, looks)
  );
  for (const { object } of ropeViews) scene.add(object);

  return (seconds, hidesOwnFigure) => {
    characters.update(camera, seconds, (pawn) => gestureOf(room, pawn));
    const own = room.pawns.own === null ? undefined : characters.figureOf(room.pawns.own);
    if (own) own.root.visible = !hidesOwnFigure;

    updateProps();
    updateMachines(seconds);
    updateTools();
    updateGrasps();
    for (const view of ropeViews) view.update(camera);
  };
}
