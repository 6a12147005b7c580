// Who is in a room and who hosts it. Pure: a room is plain data, and the caller passes the time.

import type { PeerId } from "../../transport/transport.ts";
import type { Advert } from "../protocol/listing.ts";
import { type Refusal, refusal, type Ticket } from "../protocol/messages.ts";

// All in milliseconds.

/** A seat that its server instance has not renewed for this long is empty: the instance is dead. */
const SEAT_LEASE = 15_000;
/** After a rebuild, those who have not come back yet are presumed to be playing happily. */
const RETURN_GRACE = 8000;
/** After a rebuild, a ticket from a later epoch overrules the one that the room was built from. */
const REBUILD_WINDOW = 30_000;
/** How long the only member has to mend its link, before it unseats a host that is still heard. */
const LONE_REPORT_WAIT = 3000;
/** How long a new host that is still heard has to link its members. The relay is tried after 6 s. */
const SETTLING_IN = 10_000;
/** How long a stranger is sure of its seat in a full room. It is time enough to be admitted. */
const STRANGER_GRACE = 5000;
/** How long a room outlives its last socket, and an ended one turns away its old tickets. */
const ROOM_LIFETIME = 60_000;

/** One session's open socket. */
export interface Seat {
  peer: PeerId;
  /** Tells this socket from the same peer's earlier and later ones. */
  connection: string;
  /** Whether its heartbeat has stopped. A quiet peer does not count as connected. */
  quiet: boolean;
  /** When it was seated, or last went quiet or stopped being so. */
  since: number;
  renewedAt: number;
  /** Since when it has reported the host of the present epoch lost. */
  reportedAt?: number;
  /** Whether it hears nothing of that host, but leaves the vote to the others. */
  abstains?: boolean;
}

/** All that the server knows of a room. It survives JSON. */
export interface Room {
  /** The secret that the code is derived from. */
  key: string;
  epoch: number;
  host: PeerId;
  /** Best successor first. Never the host. */
  members: PeerId[];
  seats: Seat[];
  state: "hosted" | "resigned" | "ended";
  /** When it was rebuilt from a ticket, if it was. */
  rebuiltAt?: number;
  /** When its host took over from another, if it did. */
  succeededAt?: number;
  /** Whether the host has named its members. Until then they are those of the epoch before. */
  hasNamed?: boolean;
  /** Whether the host has gone for good. */
  hasHostLeft?: boolean;
  /** What the host of this epoch wants the room list to say. */
  advert?: Advert;
}

/** A socket's request for a seat. A ticket here has had its seal checked. */
export type Entry =
  | { type: "open"; key: string }
  | { type: "join" }
  | { type: "resume"; ticket: Ticket | undefined };

/** What a seated socket can say or do. */
export type Act =
  | { type: "members"; epoch: number; members: PeerId[] }
  | { type: "report"; epoch: number; lost: boolean; abstains?: boolean }
  | { type: "advertise"; epoch: number; advert: Advert | undefined }
  | { type: "resign"; epoch: number }
  | { type: "quiet"; quiet: boolean }
  | { type: "leave" }
  | { type: "disconnect" };

/** The room as it now is, a final no, or `"later"`: close the socket, and the session will retry. */
export type Verdict = Room | Refusal | "later";

/** What a rule may know besides the room. */
export interface Circumstances {
  now: number;
  /** Whether the server may hold one more room. */
  hasSpace: boolean;
  seatLimit: number;
}

/** What a peer is told of a room that is over. */
export const ROOM_ENDED: Refusal = refusal("no-such-room", "The room has ended.");

const NO_SUCH_ROOM = refusal("no-such-room", "No room has this code. Check it with the host.");

/** Seats a socket, opening or rebuilding the room if that is what it asks. */
export function enter(
  found: Room | undefined,
  sitter: Pick<Seat, "peer" | "connection">,
  entry: Entry,
  circumstances: Circumstances,
): Verdict {
  const { now, seatLimit } = circumstances;
  const room = roomFor(found && withLiveSeats(found, now), sitter.peer, entry, circumstances);
  if (!isRoom(room)) return room;

  let others = room.seats.filter((seat) => seat.peer !== sitter.peer);
  if (others.length >= seatLimit && !belongs(room, sitter.peer)) {
    if (entry.type === "resume") return "later";
    const idler = idlerIn(room, now);
    if (!idler) return refusal("room-full", "The room is full.");
    others = others.filter((seat) => seat !== idler);
  }

  // A host says its advert again on each socket. One that has reloaded may no longer have any.
  const advert = sitter.peer === room.host ? undefined : room.advert;
  const seat = { ...sitter, quiet: false, since: now, renewedAt: now };
  return settle({ ...room, advert, seats: [...others, seat] }, now);
}

/** Applies what the socket `connection` did. */
export function act(room: Room | undefined, connection: string, what: Act, now: number): Verdict {
  const seat = room?.seats.find((seat) => seat.connection === connection);
  if (!room || !seat || room.state === "ended") return "later";

  const isStale = "epoch" in what && what.epoch !== room.epoch;
  return settle(isStale ? room : applied(room, seat, what, now), now);
}

/** Renews the seats of one server instance, and makes the decisions that were waiting for time. */
export function renew(room: Room | undefined, connections: Set<string>, now: number): Verdict {
  if (!room || room.state === "ended") return "later";
  const seats = room.seats.map((seat) =>
    connections.has(seat.connection) ? { ...seat, renewedAt: now } : seat
  );
  return settle({ ...room, seats }, now);
}

/** Whether time alone could change the room's host, so that it should be renewed often. */
export function isContested(room: Room): boolean {
  return room.state === "resigned" ||
    room.seats.some((seat) => seat.reportedAt !== undefined && belongs(room, seat.peer));
}

/** Milliseconds for which a room must be kept after a change. */
export function lifetime(room: Room): number {
  return room.state === "ended" && room.members.length === 0 ? 0 : ROOM_LIFETIME;
}

/** Whether a peer is the host or a member, and so may hold the room's ticket. */
export function belongs(room: Pick<Room, "host" | "members">, peer: PeerId): boolean {
  return room.host === peer || room.members.includes(peer);
}

/** What the room list says of a room now. One whose host is not heard could not be joined. */
export function advertOf(room: Room, now: number): Advert | undefined {
  const isOpen = room.state === "hosted" && connectedSeat(withLiveSeats(room, now), room.host);
  return isOpen ? room.advert : undefined;
}

/** Whether a verdict is a room. */
export function isRoom(verdict: Verdict): verdict is Room {
  return verdict !== "later" && "seats" in verdict;
}

/**
 * The stranger who gives up a seat to a newcomer, so that idle sockets cannot keep a room shut. It
 * is the middle one by age: the newer may be joining, and the older may be the players of a room
 * without migration, which names no members.
 */
function idlerIn(room: Room, now: number): Seat | undefined {
  const strangers = room.seats.filter(({ peer }) => !belongs(room, peer));
  const middle = strangers.sort((a, b) => a.since - b.since)[strangers.length >> 1];
  return middle && now - middle.since >= STRANGER_GRACE ? middle : undefined;
}

function roomFor(
  room: Room | undefined,
  peer: PeerId,
  entry: Entry,
  { now, hasSpace }: Circumstances,
): Verdict {
  if (entry.type === "open") {
    if (room) return "later";
    if (!hasSpace) return refusal("refused", "The server has no space for another room.");
    return { key: entry.key, epoch: 0, host: peer, members: [], seats: [], state: "hosted" };
  }

  if (entry.type === "join") {
    const isAttended = room?.seats.some((seat) => belongs(room, seat.peer));
    return room && room.state !== "ended" && isAttended ? room : NO_SUCH_ROOM;
  }

  const { ticket } = entry;
  if (!room) {
    if (!ticket || !hasSpace) return "later";
    const { key, epoch, host, members } = ticket;
    return { key, epoch, host, members, seats: [], state: "hosted", rebuiltAt: now };
  }

  // Another room has the code. It must neither gain this peer nor be able to end its game.
  if (ticket && ticket.key !== room.key) return "later";

  // A host that had missed its own replacement cannot have ended the room for good.
  const isOvertaken = ticket && ticket.epoch > room.epoch;
  if (room.state === "ended" && !isOvertaken) return ROOM_ENDED;
  return ticket ? reconciled(room, ticket, now) : room;
}

/** The first to return after a restart may have missed an epoch. Those who follow put that right. */
function reconciled(room: Room, ticket: Ticket, now: number): Verdict {
  const isAhead = ticket.epoch > room.epoch;
  const isRival = ticket.epoch === room.epoch && ticket.host !== room.host;
  if (!isAhead && !isRival) return room;

  if (now >= (room.rebuiltAt ?? -Infinity) + REBUILD_WINDOW) {
    return refusal("no-such-room", "The room went on with another host.");
  }
  // One epoch was granted on each side of the restart. A fresh one makes everybody look again.
  if (isRival) return withEpoch(room, room.epoch + 1, room.host, room.members);
  return withEpoch(room, ticket.epoch, ticket.host, ticket.members);
}

function applied(room: Room, seat: Seat, what: Act, now: number): Room {
  const isHosting = seat.peer === room.host && room.state === "hosted";
  const others = room.seats.filter((other) => other !== seat);

  switch (what.type) {
    case "members": {
      if (seat.peer !== room.host) return room;
      const members = [...new Set(what.members)].filter((peer) => peer !== room.host);
      return { ...room, members, hasNamed: true };
    }
    case "report": {
      const abstains = what.lost && what.abstains;
      const reportedAt = what.lost && !abstains ? seat.reportedAt ?? now : undefined;
      return { ...room, seats: [...others, { ...seat, reportedAt, abstains }] };
    }
    case "advertise":
      return isHosting ? { ...room, advert: what.advert } : room;
    case "resign":
      return isHosting ? { ...room, state: "resigned" } : room;
    case "quiet":
      return { ...room, seats: [...others, { ...seat, quiet: what.quiet, since: now }] };
    case "leave": {
      const members = room.members.filter((peer) => peer !== seat.peer);
      // A successor may leave before it hears that it is one. That is no decision to end the room.
      const parting = room.hasNamed ? "ended" : "resigned";
      const state = isHosting ? parting : room.state;
      const hasHostLeft = room.hasHostLeft || seat.peer === room.host;
      return { ...room, members, seats: others, state, hasHostLeft };
    }
    case "disconnect":
      return { ...room, seats: others };
  }
}

/** Grants the next epoch, or ends the room, if either is due. */
function settle(unsettled: Room, now: number): Room {
  const room = withLiveSeats(unsettled, now);
  if (room.state === "ended") return room;
  if (room.state === "resigned" && room.members.length === 0) return { ...room, state: "ended" };
  if (room.state === "hosted" && !isHostVotedOut(room, now)) return room;

  // The first in line knows most of the game, and may be slower to come back than the rest.
  const candidates = isInGrace(room, now) ? room.members.slice(0, 1) : room.members;
  const successor = candidates.find((peer) => connectedSeat(room, peer));
  if (!successor) return room;

  // Should the only member go too, the former host may still be there to carry on.
  const members = room.members.length === 1 && !room.hasHostLeft ? [room.host] : room.members;
  return { ...withEpoch(room, room.epoch + 1, successor, members), succeededAt: now };
}

function isHostVotedOut(room: Room, now: number): boolean {
  const connected = room.members.flatMap((peer) => connectedSeat(room, peer) ?? []);
  const reports = connected.flatMap((seat) => seat.reportedAt ?? []);

  const abstainers = connected.filter((seat) => seat.abstains).length;
  const voters = (isInGrace(room, now) ? room.members.length : connected.length) - abstainers;
  if (2 * reports.length <= voters) return false;

  // Members report a host that they have not reached yet, and would unseat each new one in turn.
  const host = connectedSeat(room, room.host);
  if (host && now < (room.succeededAt ?? -Infinity) + SETTLING_IN) return false;
  if (reports.length > 1) return true;

  // One voice against a host that the server still hears is most likely the one at fault.
  if (!host) return !isInGrace(room, now);
  const isAlone = room.members.length - abstainers === 1;
  return isAlone && now - Math.max(reports[0], host.since) >= LONE_REPORT_WAIT;
}

function isInGrace(room: Room, now: number): boolean {
  return now < (room.rebuiltAt ?? -Infinity) + RETURN_GRACE;
}

function withEpoch(room: Room, epoch: number, host: PeerId, members: PeerId[]): Room {
  return {
    ...room,
    epoch,
    host,
    members: members.filter((peer) => peer !== host),
    seats: room.seats.map((seat) => ({ ...seat, reportedAt: undefined, abstains: undefined })),
    state: "hosted",
    hasNamed: false,
    hasHostLeft: false,
    advert: undefined,
  };
}

function withLiveSeats(room: Room, now: number): Room {
  return { ...room, seats: room.seats.filter((seat) => now - seat.renewedAt < SEAT_LEASE) };
}

function connectedSeat(room: Room, peer: PeerId): Seat | undefined {
  return room.seats.find((seat) => seat.peer === peer && !seat.quiet);
}
