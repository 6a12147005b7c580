import type { Pawns, PawnView } from "../bridge/mod.ts";
import { type BodyId, type PawnId, type Pose, quat, RopekitError, vec } from "../common/mod.ts";
import type { Bodies } from "../physics/mod.ts";
import type { RopeView } from "../rope/view/mod.ts";
import { type ThreeElements, useFrame } from "./fiber.ts";
import {
  createElement,
  type ReactNode,
  type Ref,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from "./react.ts";
import { namespaceOf, useStore } from "./store.ts";

type Group = RopeView["object"];

/** What `Follow` takes: a body or a pawn, and any prop of a `<group>` that does not place it. */
export type FollowProps =
  & Omit<ThreeElements["group"], "position" | "rotation" | "quaternion" | "ref">
  & { ref?: Ref<Group> }
  & ({ body: BodyId; pawn?: undefined } | { pawn: PawnId; body?: undefined });

/** Before the default of 0, so that a game's `useFrame` finds each group in its place. */
const PRIORITY = -1;

const pose: Pose = { position: vec.of(), rotation: { ...quat.IDENTITY } };
let view: PawnView | undefined;

/**
 * A `<group>` that is where a body or a pawn is drawn, and is hidden while there is none. It moves
 * without rendering. A pawn's has its origin at the pawn's position, and faces -Z with its yaw.
 */
export function Follow({ body, pawn, ref, visible = true, ...props }: FollowProps): ReactNode {
  const store = useStore("<Follow>");
  if ((body === undefined) === (pawn === undefined)) {
    throw new RopekitError("invalid-value", "<Follow> takes either a body or a pawn.");
  }
  const place = body !== undefined
    ? placeAtBody.bind(null, namespaceOf<Bodies>(store, "bodies", "<Follow body>"), body)
    : placeAtPawn.bind(null, namespaceOf<Pawns>(store, "pawns", "<Follow pawn>"), pawn);

  const group = useRef<Group>(null);
  function follow(): void {
    if (group.current) group.current.visible = place(group.current) && visible;
  }
  useLayoutEffect(follow);
  useFrame(follow, PRIORITY);
  useImperativeHandle(ref, () => group.current!, []);

  return createElement("group", { ...props, ref: group });
}

function placeAtBody(bodies: Bodies, body: BodyId, group: Group): boolean {
  if (!bodies.pose(body, pose)) return false;
  group.position.copy(pose.position);
  group.quaternion.copy(pose.rotation);
  return true;
}

function placeAtPawn(pawns: Pawns, pawn: PawnId, group: Group): boolean {
  const found = pawns.view(pawn, view);
  if (!found) return false;
  view = found;
  group.position.copy(view.position);
  group.rotation.set(0, view.yaw, 0);
  return true;
}
