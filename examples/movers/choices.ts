// What each button would do now. The prompts and the presses both read this, so they cannot disagree.

import type { Ticket, Vec3 } from "ropekit";
import { isFragile, pieceOf } from "./level/furniture.ts";
import type { MoversRoom } from "./rules/setup.ts";

export interface Choice {
  readonly action: "grab" | "nearer" | "further" | "turn" | "next";
  readonly label: string;
  /** Its request. A choice without one is a button to hold. */
  act?(): Ticket;
}

/** The line through the crosshair. */
export interface Aim {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

export function choicesOf(room: MoversRoom, aim: Aim): Choice[] {
  const { carry, hauling, movers, pawns } = room;
  if (pawns.own === null) return [];
  if (movers.job()?.outcome) return [{ action: "next", label: "Next job", act: movers.nextJob }];

  if (carry.heldBy() !== null) {
    return [
      { action: "grab", label: "Let go", act: () => carry.drop() },
      { action: "nearer", label: "Nearer" },
      { action: "further", label: "Further" },
      { action: "turn", label: "Turn" },
    ];
  }
  if (hauling.heldBy(pawns.own)) {
    return [
      { action: "nearer", label: "Hold to haul in" },
      { action: "further", label: "Hold to pay out" },
      { action: "grab", label: "Let go", act: () => hauling.letGo() },
    ];
  }

  const choice = furnitureChoice(room, aim) ?? ropeChoice(room);
  return choice ? [choice] : [];
}

function furnitureChoice({ movers, targets }: MoversRoom, aim: Aim): Choice | undefined {
  const target = targets.find({ ray: aim, verbs: ["grab"] });
  const item = movers.items().find(({ body }) => body === target?.id);
  if (!target || !item) return undefined;

  const { name, grip } = pieceOf(item.kind);
  const notes = [
    `$${item.value}`,
    isFragile(item.kind) && "fragile",
    grip !== "one" && "takes two",
  ];
  const label = `Lift the ${name.toLowerCase()} (${notes.filter(Boolean).join(", ")})`;
  return { action: "grab", label, act: () => target.act() };
}

function ropeChoice({ hauling, movers }: MoversRoom): Choice | undefined {
  const rope = movers.hoist(), label = "Take the piano's rope";
  if (rope === undefined) return undefined;

  if (!hauling.check.untie(rope, "to")) {
    return { action: "grab", label, act: () => hauling.untie(rope, "to") };
  }
  if (!hauling.check.take(rope, "to")) {
    return { action: "grab", label: "Help with the rope", act: () => hauling.take(rope, "to") };
  }
}
