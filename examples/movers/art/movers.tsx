// A figure for each pawn, with its name, and a strap to whatever it holds.

import { useFrame } from "@react-three/fiber";
import { useEffect, useMemo, useRef } from "react";
import type { PawnId } from "ropekit";
import { Follow, useIds } from "ropekit/react";
import { Animation, CARRYING } from "../../shared/scene/animation.ts";
import { colourOf } from "../../shared/scene/characters.ts";
import { createFigure } from "../../shared/scene/figure.ts";
import { GOLD } from "../../shared/scene/palette.ts";
import * as THREE from "../../shared/scene/three.ts";
import { inWorld } from "../../shared/sharing_a_load.ts";
import { useRoom, useRoomValue } from "../page/room.ts";
import { createLettering } from "./lettering.ts";

export const BOT_COLOUR = "#8fa3b8";

/** In m: a camera this near a figure's eyes would be inside its head. */
const HEAD_ROOM = 1.1;

export function Movers() {
  return useIds(useRoom().pawns).map((pawn) => <Mover key={pawn} pawn={pawn} />);
}

function Mover({ pawn }: { pawn: PawnId }) {
  const room = useRoom(), strap = useRef<THREE.Mesh>(null);
  const { name, colour, isOwn, isSpeaking } = useRoomValue(({ names, pawns, voice }) => {
    const player = pawns.get(pawn)?.player ?? null;
    return {
      name: player === null ? "Bot" : names.of(player),
      colour: player === null ? BOT_COLOUR : colourOf(names, player),
      isOwn: pawn === pawns.own,
      isSpeaking: player !== null && voice.get(player)?.speaking === true,
    };
  });

  const figure = useMemo(() => createFigure(colour), [colour]);
  const animation = useMemo(() => new Animation(figure), [figure]);
  useEffect(() => () => {
    figure.root.traverse((part) => part instanceof THREE.Mesh && part.geometry.dispose());
  }, [figure]);

  useFrame(({ camera }, seconds) => {
    const { pawns, carry, hauling } = room, view = pawns.view(pawn), line = strap.current;
    if (!view || !line) return;

    const body = carry.heldBy(pawn), grasp = carry.graspOf(pawn);
    animation.update(view, grasp || hauling.heldBy(pawn) ? CARRYING : {}, Math.min(seconds, 0.5));
    figure.root.visible = camera.position.distanceTo(view.eye) > HEAD_ROOM;

    line.visible = grasp !== null;
    if (body === null || !grasp) return;
    const point = inWorld(room, { body }, grasp.point),
      hand = figure.hand.getWorldPosition(line.position);
    line.lookAt(point.x, point.y, point.z);
    line.scale.z = hand.distanceTo(point);
    hand.lerp(point, 0.5);
  });

  return (
    <>
      <primitive object={figure.root} />
      <mesh ref={strap} visible={false}>
        <boxGeometry args={[0.03, 0.03, 1]} />
        <meshLambertMaterial color={GOLD} />
      </mesh>
      {!isOwn && (
        <Follow pawn={pawn}>
          <NameTag name={name} isSpeaking={isSpeaking} />
        </Follow>
      )}
    </>
  );
}

function NameTag({ name, isSpeaking }: { name: string; isSpeaking: boolean }) {
  const map = useMemo(
    () => createLettering(name, "#fff6e8", isSpeaking ? "#2f8f3f" : "#261a24e8"),
    [name, isSpeaking],
  );
  useEffect(() => () => map.dispose(), [map]);

  return (
    <sprite position-y={2.1} center={[0.5, 0.2]} scale={[0.2, 0.05, 1]} renderOrder={2}>
      <spriteMaterial map={map} sizeAttenuation={false} depthTest={false} fog={false} />
    </sprite>
  );
}
