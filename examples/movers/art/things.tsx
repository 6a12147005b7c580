// The furniture, the doors and the rope.

import { useEffect, useMemo } from "react";
import type { BodyId, Vec3 } from "ropekit";
import { Follow, RopeTubes, useIds } from "ropekit/react";
import * as THREE from "../../shared/scene/three.ts";
import { type Kind, KINDS, pieceOf } from "../level/furniture.ts";
import { useRoom } from "../page/room.ts";
import { createModel } from "./models.ts";

export function Things() {
  return (
    <>
      {useIds(useRoom().bodies).map((body) => <Thing key={body} body={body} />)}
      <RopeTubes three={THREE} style={{ thickness: 1.4 }} />
    </>
  );
}

function Thing({ body }: { body: BodyId }) {
  const info = useRoom().bodies.get(body);
  return (
    <Follow body={body}>
      {info?.shape.kind === "box" && <Model kind={info.kind} size={info.shape.size} />}
    </Follow>
  );
}

/** The furniture where it starts, for a page that is in no room. */
export function Showroom() {
  return KINDS.map((kind) => <Exhibit key={kind} kind={kind} />);
}

function Exhibit({ kind }: { kind: Kind }) {
  const { size, foot: { x, y, z }, yaw } = pieceOf(kind);
  return (
    <group position={[x, y + size.y / 2, z]} rotation-y={yaw}>
      <Model kind={kind} size={size} />
    </group>
  );
}

function Model({ kind, size: { x, y, z } }: { kind: string; size: Vec3 }) {
  const model = useMemo(() => createModel(kind, { x, y, z }), [kind, x, y, z]);
  useEffect(() => () => model.geometry.dispose(), [model]);
  return <primitive object={model} />;
}
