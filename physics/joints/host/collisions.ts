import type { BodyId } from "../../../common/mod.ts";
import type { Net } from "../../../net/mod.ts";
import type { Engine } from "../../world.ts";
import type { JointId } from "../api.ts";
import { across, type JointState } from "../state.ts";

/** On the host: lets two bodies pass through each other while any joint between them says so. */
export function filterCollisions(net: Net, state: JointState, engine: Engine): void {
  const pairs = new Map<JointId, readonly [BodyId, BodyId]>();

  function add(joint: JointId): void {
    const { body, to, collide } = state.rows.get(joint)!;
    if (to === null || collide) return;
    pairs.set(joint, [body, to]);
    engine.setColliding(body, to, false);
  }

  function remove(joint: JointId): void {
    const pair = pairs.get(joint);
    if (!pair) return;
    pairs.delete(joint);
    const isShared = [...state.on(pair[0])]
      .some((other) => pairs.has(other) && across(state.rows.get(other)!, pair[0]) === pair[1]);
    if (!isShared) engine.setColliding(...pair, true);
  }

  state.rows.mirror((joint, row) => net.isHost && (row ? add(joint) : remove(joint)));
  net.hook("resync", () => {
    for (const pair of pairs.values()) engine.setColliding(...pair, true);
    pairs.clear();
    for (const joint of net.isHost ? state.rows.ids() : []) add(joint);
  });
}
