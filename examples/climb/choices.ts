// What this player could do right now. The prompts and the keys both go by this list.

import type { Ticket } from "ropekit";
import type { ClimbRoom } from "./rules/setup.ts";

export interface Choice {
  readonly action: "interact" | "pull" | "crouch";
  readonly label: string;
  /** Its request. A choice without one is a button to hold. */
  act?(): Ticket;
}

export function choicesOf(room: ClimbRoom): Choice[] {
  const { hauling, pawns } = room, { own } = pawns;
  if (own === null) return [];

  if (hauling.strainOn(own) === "hanging") {
    return [{ action: "pull", label: "Hold to climb the rope" }];
  }

  const choices: Choice[] = [], request = freightChoice(room);
  if (hauling.heldBy(own)) choices.push({ action: "pull", label: "Hold to haul" });
  else if ([...pawns.ids()].some((pawn) => hauling.strainOn(pawn) === "hanging")) {
    choices.push({ action: "crouch", label: "Brace" }, {
      action: "pull",
      label: "Hold to pull them up",
    });
  }
  return request ? [request, ...choices] : choices;
}

function freightChoice({ climb, hauling, pawns }: ClimbRoom): Choice | undefined {
  const freight = climb.freight(), { check } = hauling;
  if (!freight) return undefined;

  const { stage, crate, rope } = freight;
  const offer = (label: string, act: () => Ticket): Choice => ({ action: "interact", label, act });

  if (stage === "arrived" && !check.unhook(crate)) {
    return offer("Set the crate down", () => hauling.unhook(crate));
  }
  if (rope === undefined) return undefined;

  if (!check.hang(crate)) return offer("Hang the crate on the line", () => hauling.hang(crate));
  if (hauling.heldBy(pawns.own!)) return offer("Let go", () => hauling.letGo());
  if (!check.untie(rope, "to")) return offer("Take the rope", () => hauling.untie(rope, "to"));
  if (!check.take(rope, "to")) return offer("Take the rope", () => hauling.take(rope, "to"));
}
