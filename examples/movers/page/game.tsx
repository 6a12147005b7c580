// All that a player sees of an open room.

import { useFrame, useThree } from "@react-three/fiber";
import { useEffect, useMemo } from "react";
import { createPortal } from "react-dom";
import { RoomFrame } from "ropekit/react";
import { hud } from "../../shared/page/hud.ts";
import { FollowCamera } from "../../shared/scene/camera.ts";
import { Movers } from "../art/movers.tsx";
import { Stage } from "../art/stage.tsx";
import { Things } from "../art/things.tsx";
import type { Player } from "../player.ts";
import { Bookkeeper } from "./bookkeeper.tsx";
import { CrewPanel } from "./crew_panel.tsx";
import { JobSheet } from "./job_sheet.tsx";
import { preferences } from "./preferences.ts";
import { useRoom } from "./room.ts";

export function Game({ player }: { player: Player }) {
  return (
    <>
      <Stage>
        <Viewpoint player={player} />
        <Things />
        <Movers />
      </Stage>
      {createPortal(
        <>
          <CrewPanel />
          <JobSheet />
        </>,
        hud(),
      )}
      <Bookkeeper />
    </>
  );
}

/** Runs the room on the player's input, and has the camera follow their pawn. */
function Viewpoint({ player }: { player: Player }) {
  const room = useRoom(), camera = useThree((state) => state.camera);
  const rig = useMemo(() => new FollowCamera(camera, room.physics, preferences), [camera, room]);
  useEffect(() => room.pawns.on("turned", ({ look }) => player.face(look.yaw)), [room, player]);

  useFrame((_, seconds) => {
    const { own } = room.pawns, view = own === null ? undefined : room.pawns.view(own);
    if (!view || room.status === "closed") return;
    rig.follow(view, player.controls.look, seconds);
    player.prompt(room, rig.ray);
  });

  return <RoomFrame input={() => player.play(room, rig.ray)} />;
}
