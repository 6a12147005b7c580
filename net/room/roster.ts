import {
  describe,
  type Emitter,
  type Id,
  type PlayerId,
  RopekitError,
  rule,
} from "../../common/mod.ts";
import { checked } from "../schema/data.ts";
import type { Field, Fields, Values } from "../schema/field.ts";
import * as field from "../schema/fields.ts";
import type { Net, Table } from "../seam.ts";
import { type Listing, listingRule } from "../signalling/protocol/listing.ts";
import type { PeerId } from "../transport/transport.ts";
import type { Player, Players, PlayerStatus, SavedPlayer } from "./players.ts";
import { SkippedIds } from "./skipped_ids.ts";

/** What the roster announces. */
export interface RosterEvents<Profile> {
  /** Once for each player: this one, those already here, and those who come later. */
  "player-joined": Player<Profile>;
  /** A player's `status` changed. */
  "player-status": Player<Profile>;
  /** A player who was lost, or who reloaded the page, is back. */
  "player-returned": Player<Profile>;
  /** A player is gone for good. */
  "player-left": Player<Profile>;
}

export interface RosterRow {
  readonly peer: PeerId;
  readonly profile: Values<Fields>;
  readonly status: PlayerStatus;
  readonly isHost: boolean;
  /** How often they have come back. */
  readonly returns: number;
}

type WaitingRow = Pick<RosterRow, "profile">;

/** What the first host chose, and whether newcomers are refused. */
export interface HouseRules {
  readonly maxPlayers: number;
  readonly migration: boolean;
  readonly locked: boolean;
  readonly listing: Required<Listing> | null;
}

const ONLY_ROW = 0 as Id;

/** The tables that say who is in the room. */
export class Roster implements Players {
  readonly rows: Table<PlayerId, RosterRow>;
  /** The hash of each player's rejoin secret. Every peer has them, since any may come to host. */
  readonly secrets: Table<PlayerId, { readonly hash: string }>;
  /** The players of a save who are not back. */
  readonly waitingRows: Table<PlayerId, WaitingRow>;
  readonly skippedIds: SkippedIds;
  readonly profileField: Field<Values<Fields>>;

  readonly #net: Net;
  readonly #houseRules: Table<Id, HouseRules>;
  readonly #onLost: (player: PlayerId, gone: boolean) => void;

  constructor(
    net: Net,
    profileFields: Fields,
    emit: Emitter<RosterEvents<Values<Fields>>>["emit"],
    onLost: (player: PlayerId, gone: boolean) => void,
  ) {
    this.#net = net;
    this.#onLost = onLost;
    this.profileField = field.object(profileFields);

    this.#houseRules = net.table("rules", {
      row: {
        maxPlayers: field.integer({ min: 1, max: 32 }),
        migration: field.boolean(),
        locked: field.boolean(),
        listing: checked(4096, null, listingRule),
      },
      limit: 1,
      transient: true,
    });
    this.rows = net.table("players", {
      row: {
        peer: field.text(128),
        profile: this.profileField,
        status: field.choice(["connected", "stalled", "lost"]),
        isHost: field.boolean(),
        returns: field.integer({ min: 0 }),
      },
      limit: 32,
      transient: true,
    });
    this.secrets = net.table("secrets", {
      row: { hash: field.text(64) },
      limit: 32,
      transient: true,
    });
    this.skippedIds = new SkippedIds(net);
    this.waitingRows = net.table("waiting", { row: { profile: this.profileField } });
    this.rows.mirror((id) => this.skippedIds.notePlayer(id));

    this.rows.on("added", ({ id, row }) => emit("player-joined", toPlayer(id, row)));
    this.rows.on("removed", ({ id, row }) => emit("player-left", toPlayer(id, row)));
    this.rows.on("changed", ({ id, row, previous }) => {
      if (row.status !== previous.status) emit("player-status", toPlayer(id, row));
      if (row.returns > previous.returns) emit("player-returned", toPlayer(id, row));
    });
  }

  get houseRules(): HouseRules {
    return this.#houseRules.get(ONLY_ROW) ??
      { maxPlayers: 1, migration: false, locked: false, listing: null };
  }

  set houseRules(rules: HouseRules) {
    this.#houseRules.set(ONLY_ROW, rules);
  }

  get(id: PlayerId): Player | undefined {
    const row = this.rows.get(id);
    return row && toPlayer(id, row);
  }

  list(): Player[] {
    return [...this.rows].map(([id, row]) => toPlayer(id, row));
  }

  waiting(): SavedPlayer[] {
    return [...this.waitingRows].map(([id, { profile }]) => ({ id, profile }));
  }

  /** Everyone who will wait in a room that is restored from the present. */
  rowsToSave(): [PlayerId, WaitingRow][] {
    const present = this.list().sort((a, b) => Number(b.isHost) - Number(a.isHost));
    return [...present, ...this.waiting()].map(({ id, profile }) => [id, { profile }]);
  }

  /** On the host: adds a player, under a new id unless it takes a saved or a skipped one. */
  enrol(row: RosterRow, id?: PlayerId): PlayerId {
    if (id === undefined) return this.rows.add(row);
    this.rows.set(id, row);
    this.waitingRows.remove(id);
    this.skippedIds.claim(id);
    return id;
  }

  get locked(): boolean {
    return this.houseRules.locked;
  }

  lock(locked = true): void {
    this.#net.requireHost("players.lock()");
    this.houseRules = {
      ...this.houseRules,
      locked: rule.boolean()(locked, "players.lock(locked)"),
    };
  }

  setListing(listing: Listing | null): void {
    this.#net.requireHost("room.setListing()");
    this.houseRules = { ...this.houseRules, listing: listingRule(listing, "listing") };
  }

  remove(id: PlayerId): void {
    this.#net.requireHost("players.remove()");
    if (!this.rows.has(id) && !this.waitingRows.has(id)) {
      throw new RopekitError("stale-id", `There is no player ${describe(id)}.`);
    }
    if (id === this.#net.player) {
      throw new RopekitError(
        "invalid-value",
        "The host cannot remove its own player. Call room.close().",
      );
    }
    this.strikeOff(id);
  }

  /** On the host: a player is gone for good. */
  strikeOff(id: PlayerId): void {
    this.#onLost(id, true);
    this.secrets.remove(id);
    this.rows.remove(id);
    this.waitingRows.remove(id);
  }

  /** On the host. */
  setStatus(id: PlayerId, status: PlayerStatus): void {
    const row = this.rows.get(id);
    if (!row || row.status === status) return;
    this.rows.update(id, { status });
    if (status === "lost") this.#onLost(id, false);
  }
}

function toPlayer(id: PlayerId, { profile, status, isHost }: RosterRow): Player {
  return { id, profile, status, isHost };
}
