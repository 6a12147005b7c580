// What each button would do now. The prompts and the presses both read this, so they cannot disagree.

import type { PhysicsWorld, Target, Ticket } from "ropekit";
import { type Ray, Vector3 } from "../shared/scene/three.ts";
import type { Action } from "./bindings.ts";
import type { PlaygroundRoom } from "./level/setup.ts";
import { SIGNS } from "./level/signs.ts";

export interface Choice {
  readonly action: Action;
  /** Its prompt. A choice that is likely to be refused has none. */
  readonly label?: string;
  /** Its request. A choice without one is a button to hold. */
  readonly act?: () => Ticket;
}

/** How far off a thing may be for a press at it to be answered with a hint, in metres. */
const HINT_RANGE = 9;

/** How near its sign a station's tool is suggested, in metres. */
const STATION_RANGE = 6;

const INTERACTIONS = ["grab", "mount", "take-hold", "take-rope", "use"];

const LABELS: Readonly<Record<string, string>> = {
  "grab": "Pick up",
  "mount": "Ride",
  "take-hold": "Take hold",
  "take-rope": "Take the rope",
  "cut": "Cut",
  "winch": "Hold to wind",
  "windlass": "Hold to wind",
  "lever": "Pull",
};

/** The first choice for an action is the one that counts. */
export function choicesOf(room: PlaygroundRoom, ray: Ray): Choice[] {
  const { pawns, carry, ziplines, swings, gear, hauling, targets, ropes } = room, pawn = pawns.own;
  if (pawn === null) return [];

  if (carry.graspOf()) {
    return [
      { action: "nearer", label: "Nearer" },
      { action: "further", label: "Further" },
      { action: "turn", label: "Turn" },
      { action: "tilt", label: "Tilt" },
      { action: "use", act: () => carry.throw() },
      { action: "interact", label: "Let go", act: () => carry.drop() },
    ];
  }

  if (carry.heldBy() !== null) {
    return [
      { action: "use", label: "Throw", act: () => carry.throw() },
      { action: "interact", label: "Drop", act: () => carry.drop() },
    ];
  }

  if (hauling.heldBy(pawn)) {
    return [
      { action: "use", label: "Hold to haul" },
      { action: "crouch", label: "Pay out" },
      { action: "interact", label: "Let go", act: () => hauling.letGo() },
    ];
  }

  const wield: Choice[] = gear.active(pawn) ? [{ action: "use", act: () => gear.use() }] : [];
  const letGo = (act: () => Ticket): Choice[] => [
    { action: "jump", label: "Let go", act },
    { action: "interact", act },
    ...wield,
  ];

  if (ziplines.rideOf(pawn)) return letGo(() => ziplines.dismount());
  if (swings.swingOf(pawn)) {
    const [up, down] = swings.swingOf(pawn)!.kind === "rope"
      ? ["Climb", "Slide down"]
      : ["Reel in", "Pay out"];
    return [
      ...letGo(() => swings.letGo()),
      { action: "sprint", label: up },
      { action: "crouch", label: down },
    ];
  }

  const choices = [
    ...offer(room, "interact", targets.find({ ray, verbs: INTERACTIONS })),
    ...offer(room, "cut", targets.find({ ray, verbs: ["cut"] })),
  ];

  if (gear.active(pawn)?.build.base === "grapple-gun" && !gear.check.use()) {
    choices.push({ ...wield[0], label: "Grapple" });
  }

  const { position } = pawns.view(pawn) ?? {};
  const needsGrapple = position &&
    SIGNS.some(({ foot, tool }) =>
      tool === "grapple-gun" && new Vector3().copy(foot).distanceTo(position) < STATION_RANGE
    );
  if (needsGrapple && gear.active(pawn)?.build.base !== "grapple-gun") {
    choices.push({ action: "grapple", label: "Take out the grapple" });
  }

  // A rope can be ridden, and a hoist's taken, without aiming at it.
  for (const rope of ropes.ids()) {
    const { mode } = ropes.get(rope)!;
    if (mode === "zipline" && !ziplines.check.mount(rope)) {
      choices.push({ action: "interact", label: LABELS.mount, act: () => ziplines.mount(rope) });
    }
    if (mode === "swing" && !swings.check.takeHold(rope)) {
      const act = () => swings.takeHold(rope);
      choices.push({ action: "interact", label: LABELS["take-hold"], act });
    }
  }
  const fall = position &&
    ropes.nearestToPoint(position, {
      only: (rope) => ropes.get(rope)!.preset === "tackle" && !hauling.check.take(rope),
    })?.rope;
  if (fall) {
    choices.push({ action: "interact", label: LABELS["take-rope"], act: () => hauling.take(fall) });
  }
  return [...choices, ...wield];
}

/** The request that a press with no choice was most likely meant as, so that its refusal can say why. */
export function longShot(
  room: PlaygroundRoom,
  action: Action,
  ray: Ray,
  physics: PhysicsWorld,
): void {
  const place = room.ropes.nearestToRay(ray, { reach: HINT_RANGE, within: 0.6 });
  if (action === "cut" && place) room.ropes.cut(place.rope, { at: place.at });
  if (action !== "interact") return;

  const body = physics.raycast(ray.origin, ray.at(HINT_RANGE, new Vector3()))?.body ?? null;
  const mode = place && room.ropes.get(place.rope)!.mode;
  if (body !== null && room.carry.get(body)) room.carry.grab(body);
  else if (place && mode === "zipline") room.ziplines.mount(place.rope);
  else if (place && mode === "swing") room.swings.takeHold(place.rope);
}

function offer({ interactables }: PlaygroundRoom, action: Action, target: Target | null): Choice[] {
  if (!target) return [];
  const machine = [...interactables.ids()].find((id) => id === target.id);
  const what = machine === undefined ? target.verbs[0] : interactables.get(machine)!.kind;
  return [{ action, label: LABELS[what], act: () => target.act() }];
}
