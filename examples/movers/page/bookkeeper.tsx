// What the host's page does for its crew: it saves the room, and keeps the listing up to date.

import { useEffect } from "react";
import { useRoomStatus } from "ropekit/react";
import { standingNotice } from "../../shared/page/notices.ts";
import type { MoversRoom } from "../rules/setup.ts";
import { useRoom, useRoomValue } from "./room.ts";
import { saveCrew } from "./saves.ts";

const setNotice = standingNotice();

function save(room: MoversRoom): void {
  setNotice(saveCrew(room) ? "" : "This browser would not keep the crew's tally.");
}

export function Bookkeeper() {
  const room = useRoom(), { isHost, closed } = useRoomStatus(), isInCharge = isHost && !closed;
  const { earned } = useRoomValue(({ movers }) => movers.tally());

  // A restored room has nobody's hands in it, so whatever was in the air would fall.
  const progress = useRoomValue(({ movers }) => {
    const job = movers.job();
    const isDue = job?.outcome || (job?.since != null && !movers.isAtWork());
    return isDue ? [job, movers.items()] : null;
  });

  useEffect(() => {
    if (isInCharge && progress) save(room);
  }, [room, isInCharge, progress]);

  // Whoever takes over has no save of the crew, or an old one, and cannot wait for a good moment.
  useEffect(() => {
    if (isInCharge && room.movers.tally().jobs > 0) save(room);
  }, [room, isInCharge]);

  useEffect(() => {
    if (isInCharge && room.listing) room.setListing({ name: room.listing.name, data: { earned } });
  }, [room, isInCharge, earned]);

  return null;
}
