// What must hold on every frame. Each check throws as soon as it does not.

import assert from "node:assert/strict";
import { distanceToSpan } from "../../rope/path/polyline.ts";
import { distance } from "../scene.ts";
import { RUBBLE } from "./game.ts";

/** In metres: how near a pawn must be for its drawing to matter. */
const NEARBY = 20;

/** In metres: how far a pawn may be drawn from its true path, since samples are blended. */
const OFF_PATH = 0.5;

/** Frames for which the host's pawns are remembered: one second. */
const FRESH = 60;

/** Seconds after a member's entry by which the server has been told of it. */
const ESTABLISHED_AFTER = 2;

/** Seconds in which all must be playing under a new host. */
const LONGEST_CHANGE = 40;

/** The ticks in which a partner that was drawn ahead is back in its place, once the rope has gone. */
const EASING_BACK = 15;

/** In metres: four frames of a pawn that has been flung. */
const LONGEST_STRIDE = 2;

export class Watch {
  /** How often each thing was seen to happen, so that a test can tell that the checks had work. */
  counts = { hostChanges: 0, tallies: 0, drawings: 0, results: 0 };

  #party;
  #note;
  /** Where the host has lately drawn each pawn, oldest first. */
  #paths = new Map();
  #frame = 0;
  #points = new Float32Array(800);

  constructor(party, note) {
    this.#party = party;
    this.#note = note;
  }

  /** Starts listening to a member whose room has opened. */
  follow(member) {
    const { room, name } = member, party = this.#party;
    const fault = (text) => party.members.includes(member) && party.faults.push(`${name} ${text}`);
    Object.assign(member, { enteredAt: party.now, unanswered: new Set(), framesInStep: 0 });

    let last;
    room.on("host-changed", () => last = undefined);
    room.on("status", (status) => {
      this.#note(`${name} is ${status}`);
      last = undefined;
    });
    room.on("closed", ({ message }) => fault(`was dropped: ${message}`));

    room.ledger.tallied.on(({ serial, ...tally }) => {
      // What happened on the way in is heard all at once, on the first frame.
      if (party.now - member.enteredAt < 1.5 / 60) return;

      const own = JSON.stringify(room.ledger.tally()), told = JSON.stringify(tally);
      if (own !== told) fault(`has ${own} on a tick when the host had ${told}`);
      if (last !== undefined && serial !== last + 1) fault(`heard tally ${serial} after ${last}`);
      last = room.status === "playing" ? serial : undefined;
      this.counts.tallies++;
    });
    room.requests.on("result", ({ serial }) => {
      if (!member.unanswered.delete(serial)) fault(`got a second result for request ${serial}`);
      this.counts.results++;
    });
  }

  afterFrame() {
    const party = this.#party;
    assert.ok(party.faults.length === 0, party.faults[0]);
    this.#checkHost();

    if (party.host) this.#tracePawns(party.host.room);
    for (const member of party.present) {
      member.isEstablished = party.now - member.enteredAt > ESTABLISHED_AFTER;
      this.#checkMember(member);
      if (this.#frame % 10 === 0) this.#checkNumbers(member);
    }
    this.#frame++;
  }

  #checkHost() {
    const party = this.#party;
    for (const member of party.present) {
      if (!member.room.isHost || member === party.host) continue;
      assert.ok(!party.host, `${member.name} replaced ${party.host?.name}, who could be reached`);

      this.#note(`${member.name} takes over`);
      party.host = member;
      party.hostChangedAt = party.now;
      this.#paths.clear();
      this.counts.hostChanges++;
    }
    assert.ok(party.host?.room.isHost ?? true, "the host stepped down, though it could be reached");
  }

  #checkMember(member) {
    const { host, now, hostChangedAt } = this.#party, { room, name } = member;
    const leader = room.players.list().find(({ isHost }) => isHost);
    const isInStep = host !== undefined && room.status === "playing" &&
      leader?.id === host.room.player;

    if (!isInStep) {
      assert.ok(!host || member.framesInStep === 0, `${name} lost a host that could be reached`);
      assert.ok(now - hostChangedAt < LONGEST_CHANGE, `${name} never came to a new host`);
      member.framesInStep = 0;
      return;
    }

    const status = host.room.players.get(room.player)?.status ?? "gone";
    assert.ok(status === "connected" || status === "stalled", `the host has ${name} as ${status}`);
    this.#noteLeads(member);
    if (++member.framesInStep > FRESH && member !== host) this.#checkFreshness(member, host.room);
  }

  #tracePawns({ pawns }) {
    for (const pawn of pawns.ids()) {
      const view = pawns.view(pawn), path = this.#paths.get(pawn) ?? [];
      if (view) path.push({ ...view.position });
      this.#paths.set(pawn, path.length > FRESH + 1 ? path.slice(1) : path);
    }
  }

  /** A pawn that is roped to the player's own is drawn ahead, by no more than that one is. */
  #noteLeads(member) {
    const { pawns, ropes, tick } = member.room, path = this.#paths.get(pawns.own);
    const own = path && pawns.view(pawns.own)?.position;
    if (!own) return;

    const lead = Math.max(...path.map((position) => distance(position, own)));
    for (const { from, to } of [...ropes.ids()].map(ropes.get)) {
      const partner = from.pawn === pawns.own ? to.pawn : to.pawn === pawns.own && from.pawn;
      if (partner) (member.leads ??= new Map()).set(partner, { tick, lead });
    }
  }

  #checkFreshness({ room: { pawns, tick }, name, leads }, host) {
    const here = this.#paths.get(pawns.own)?.at(-1);
    if (!here || !host.pawns.get(pawns.own)) return;

    for (const pawn of pawns.ids()) {
      const path = this.#paths.get(pawn), drawn = pawns.view(pawn)?.position;
      if (pawn === pawns.own || !drawn || !host.pawns.get(pawn) || !(path?.length > FRESH)) {
        continue;
      }
      if (path.some((position) => distance(position, here) > NEARBY)) continue;

      const allowed = tick - leads?.get(pawn)?.tick <= EASING_BACK ? leads.get(pawn).lead : 0;
      const off = distanceToPath(drawn, path);
      assert.ok(
        off <= OFF_PATH + allowed,
        `${name} draws pawn ${pawn} ${
          off.toFixed(1)
        } m from anywhere that it was in the last second`,
      );
      this.counts.drawings++;
    }
  }

  #checkNumbers({ room, name }) {
    const { pawns, bodies, ropes } = room, points = this.#points;
    const check = (what, value) =>
      assert.ok(isFinite(value), `${name} has ${what} that is not finite`);

    const stats = room.stats(), links = stats.link ? [stats.link] : stats.clients;
    assert.ok(links.every(({ malformed }) => malformed === 0), `${name} got a malformed message`);
    check("a figure in stats()", stats);
    for (const pawn of pawns.ids()) check(`a view of pawn ${pawn}`, pawns.view(pawn));
    for (const body of bodies.ids()) {
      if (bodies.get(body).kind === RUBBLE) continue;
      check(`a pose or motion of body ${body}`, [bodies.pose(body), bodies.motion(body)]);
    }
    for (const rope of ropes.ids()) {
      const isWhole = points.subarray(0, 3 * ropes.points(rope, points)).every(Number.isFinite);
      check(`a point or tension of rope ${rope}`, isWhole ? ropes.tension(rope) : NaN);
    }
  }
}

function isFinite(value) {
  if (typeof value === "number") return Number.isFinite(value);
  return typeof value !== "object" || value === null || Object.values(value).every(isFinite);
}

/** The host runs several late frames in one tick, so the way between two places counts. A teleport's does not. */
function distanceToPath(point, path) {
  return Math.min(...path.map((to, index) => {
    const from = path[index - 1], isStride = from && distance(from, to) < LONGEST_STRIDE;
    return isStride ? distanceToSpan(point, from, to) : distance(point, to);
  }));
}
