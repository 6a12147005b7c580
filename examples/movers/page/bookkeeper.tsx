// What the host's page does for its crew: it saves the room, and keeps the listing up to date.

import { useEffect } from "react";
import { useRoomStatus } from "ropekit/react";
import { standingNotice } from "../../shared/page/notices.ts";
import { useRoom, useRoomValue } from "./room.ts";
import { saveCrew } from "./saves.ts";

const setNotice = standingNotice();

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
    if (!isInCharge || !progress) return;
    setNotice(saveCrew(room) ? "" : "This browser would not keep the crew's tally.");
  }, [room, isInCharge, progress]);

  useEffect(() => {
    if (isInCharge && room.listing) room.setListing({ name: room.listing.name, data: { earned } });
  }, [room, isInCharge, earned]);

  return null;
}
