// The two ways that a peer's state comes to be the authority: as a new room, or as what a client had.

import type { Core } from "../room/core.ts";
import { hashSecret } from "../room/secret.ts";
import { idsToSkip } from "../room/skipped_ids.ts";
import { settle } from "../state/transaction.ts";
import type { PeerId } from "../transport/transport.ts";

export function foundRoom(core: Core, self: PeerId, secret: string): void {
  const { replica, roster, settings: { maxPlayers, migration, listing, play }, profile } = core;
  replica.isHost = true;
  roster.houseRules = { maxPlayers, migration, listing, locked: false };

  if (play) {
    replica.player = roster.enrol(
      { peer: self, profile, status: "connected", isHost: true, returns: 0 },
      core.reclaim(profile),
    );
    roster.secrets.set(replica.player, { hash: hashSecret(secret) });
  }
  core.runHooks("resync", (hook) => hook());
}

export function takeOver(core: Core, epoch: number): void {
  const { replica, roster } = core;
  replica.isHost = true;
  replica.drawTick = replica.tick;
  replica.openTick = replica.tick + 1;
  replica.nextId += idsToSkip(epoch - replica.epoch);

  const revealed = replica.tables.flatMap((table) => table.revealReserve());
  for (const stream of replica.streams) stream.adopt();
  settle(replica, revealed);
  core.runHooks("resync", (hook) => hook());

  roster.skippedIds.record(replica);
  for (const [id, { isHost }] of [...roster.rows]) {
    if (id === replica.player) {
      roster.rows.update(id, { isHost: true, status: "connected" });
      core.outbox.resume(core.results.verdictsFor(id));
    } else if (isHost) {
      roster.rows.update(id, { isHost: false });
      roster.setStatus(id, "lost");
    }
  }
}

/** A host that has been succeeded forgets what it had not yet told anyone. A snapshot will follow. */
export function stepDown({ replica }: Core): void {
  replica.commit();
  replica.isHost = false;
}
