// The panels about this player: its pawn, and what it is dealing with.

import { type BodyId, type PawnId, type RopeId, rule, vec } from "../common/mod.ts";
import type { Monitor } from "./monitor.ts";
import { centimetres, coordinates, limited, type Panel, percent, type Row, row } from "./panel.ts";
import type { WatchedRoom } from "./watched_room.ts";

export function pawnPanel({ room, settings }: Monitor): Panel {
  const pawn = room.pawns?.own ?? null;
  const outcomes = Object.values(room.requests.counts()).flatMap((verb) => Object.entries(verb));
  const count = (isAccepted: boolean) =>
    outcomes.reduce((sum, [name, n]) => (name === "accepted") === isAccepted ? sum + n : sum, 0);
  const pending = room.requests.pending().map(({ serial, verb }) =>
    row("pending", `#${serial} ${verb}`)
  );

  return {
    title: "Pawn",
    side: "left",
    note: pawn === null ? "none" : `#${pawn}`,
    rows: [
      ...pawn === null ? [] : pawnRows(room, pawn),
      row("requests", `${count(true)} accepted, ${count(false)} refused`),
      ...limited(pending, settings.maxRows),
    ],
  };
}

function pawnRows({ pawns, carry, ziplines, swings, gear }: WatchedRoom, pawn: PawnId): Row[] {
  const view = pawns!.view(pawn), { corrections, lastCorrection } = pawns!.stats();
  const rows = [row("bridge", pawns!.get(pawn)?.bridge ?? "none")];
  if (view) {
    rows.push(row("position", coordinates(view.position)));
    rows.push(row("moving", `${view.mode}, ${vec.length(view.velocity).toFixed(1)} m/s`));
  }

  if (carry) {
    const held = carry.heldBy(pawn);
    const speed = `speed ×${carry.speedFactor(pawn).toFixed(2)}`;
    rows.push(row("hold", held === null ? "none" : `body #${held}, ${speed}`));
  }

  const ride = ziplines?.rideOf(pawn), riding = pawns!.seam.read(pawn)?.riding;
  const kind = swings?.swingOf(pawn)?.kind ?? riding ?? "none";
  rows.push(row("ride", ride ? `zipline, ${percent(ride.progress)}` : kind));

  if (gear) {
    const tool = gear.active(pawn), move = gear.view(pawn)?.move;
    const charges = tool && tool.charges < Infinity ? [`${tool.charges} left`] : [];
    const facts = [
      tool?.build.base ?? "none",
      ...charges,
      ...tool?.tags ?? [],
      ...move ? [move] : [],
    ];
    rows.push(row("tool", facts.join(", ")));
  }

  const latest = corrections > 0 ? `, last ${centimetres(lastCorrection)}` : "";
  return [...rows, row("corrections", `${corrections}${latest}`)];
}

/** The bodies that this client predicts. */
export function islandPanel({ room: { prediction, bodies }, settings }: Monitor): Panel {
  const { bodies: count, corrections, lastCorrection } = prediction!.stats();
  const latest = corrections > 0 ? `, last ${centimetres(lastCorrection)}` : "";
  const members = prediction!.ids().map((body) =>
    row(`body #${body}`, bodies!.get(body)?.kind ?? "gone")
  );

  return {
    title: "Island",
    side: "left",
    note: `${count} predicted`,
    rows: [row("corrections", `${corrections}${latest}`), ...limited(members, settings.maxRows)],
  };
}

/** The held object, or else the ridden rope, or else what the last request named. */
export function focusPanel({ room, requests: { last } }: Monitor): Panel {
  const panel = (note: string, rows: Row[]): Panel => ({
    title: "Focus",
    side: "left",
    note,
    rows,
  });
  const pawn = room.pawns?.own ?? null;

  if (pawn !== null) {
    const held = room.carry?.heldBy(pawn) ?? null;
    if (held !== null) return panel("held", bodyRows(room, held));
    const ridden = (room.ziplines?.rideOf(pawn) ?? room.swings?.swingOf(pawn))?.rope ?? null;
    if (ridden !== null) return panel("ridden", ropeRows(room, ridden));
  }
  if (!last) return panel("none", []);

  const { verb, serial, args } = last, note = `#${serial} ${verb}`;
  if (isId(args.rope)) return panel(note, ropeRows(room, rule.id<RopeId>()(args.rope, "rope")));
  if (isId(args.body)) return panel(note, bodyRows(room, rule.id<BodyId>()(args.body, "body")));
  return panel(note, Object.entries(args).map(([key, value]) => row(key, brief(value))));
}

function bodyRows({ bodies, carry }: WatchedRoom, body: BodyId): Row[] {
  const info = bodies?.get(body), place = bodies?.pose(body), carried = carry?.get(body);
  if (!bodies || !info || !place) return [row("body", `#${body}, gone`)];

  return [
    row("body", `#${body} ${info.kind}, ${info.mass} kg`),
    row("position", coordinates(place.position)),
    row("state", carried?.phase ?? (bodies.isResting(body) ? "resting" : "moving")),
    ...carried ? [row("preset", carried.preset)] : [],
  ];
}

function ropeRows({ ropes }: WatchedRoom, rope: RopeId): Row[] {
  const info = ropes?.get(rope);
  if (!ropes || !info) return [row("rope", `#${rope}, ${ropes?.cutOf(rope) ? "cut" : "gone"}`)];

  return [
    row("rope", `#${rope} ${info.preset}`),
    row("length", `${info.length.toFixed(2)} m, ${info.segments} segments`),
    row("ends", `${info.from.kind} to ${info.to.kind}`),
    row("tension", `${Math.round(ropes.tension(rope) ?? 0)} N`),
    row("state", ropes.isResting(rope) ? "resting" : "awake"),
  ];
}

/** A game's own request may use these names for anything. */
function isId(value: unknown): boolean {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0;
}

function brief(value: unknown): string {
  const text = vec.isFinite(value) ? coordinates(value) : JSON.stringify(value);
  return text.length > 40 ? `${text.slice(0, 39)}…` : text;
}
