import { type BodyId, type Id, type PawnId, rule, type Rules } from "../../common/mod.ts";
import { checkedField, field, type Net, type Table } from "../../net/mod.ts";
import { bodyRules, type ConvexShape, convexShapeRule } from "../../physics/mod.ts";
import type { Occupant, TriggerId, TriggerInfo } from "./api.ts";

export const MAX_STAYS = 10_000;

export const triggerRules: Rules<TriggerInfo> = {
  shape: convexShapeRule,
  position: bodyRules.position,
  rotation: bodyRules.rotation,
  kind: rule.text({ min: 1, max: 64, default: "trigger" }),
  pawns: rule.boolean(true),
  bodies: rule.boolean(true),
  mask: bodyRules.mask,
};

/** All that peers share about triggers. */
export interface TriggerState {
  readonly rows: Table<TriggerId, TriggerInfo>;
  /** One row for each stay. Events come from its adding and removing, and so cannot fail to pair. */
  readonly stays: Table<Id, Occupant>;
}

export function declareTriggers(net: Net): TriggerState {
  const kind = field.text(64);
  return {
    rows: net.table("triggers", {
      row: {
        shape: checkedField<ConvexShape>(4096, { kind: "sphere", radius: 0.5 }, convexShapeRule),
        position: field.vector({ step: 0.001 }),
        rotation: field.rotation(15),
        kind,
        pawns: field.boolean(),
        bodies: field.boolean(),
        mask: field.integer({ min: 0, max: 0x7fff }),
      },
      limit: 1000,
    }),
    stays: net.table("stays", {
      row: {
        trigger: field.id<TriggerId>(),
        kind,
        pawn: field.nullable(field.id<PawnId>()),
        body: field.nullable(field.id<BodyId>()),
      },
      limit: MAX_STAYS,
    }),
  };
}
