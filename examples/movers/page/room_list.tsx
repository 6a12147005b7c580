// The crews that are at work now. A name and its data are a stranger's: React shows them as text.

import { useEffect, useState } from "react";
import { type ListedRoom, listRooms } from "ropekit";
import { GAME } from "../rules/setup.ts";
import { transport } from "./room.ts";
import { dollars } from "./wording.ts";

const REFRESH_MILLISECONDS = 4000, PAGE_SIZE = 20;

type Answer = readonly ListedRoom[] | Error | "asking";

export function RoomList({ join }: { join(code: string): void }) {
  const [after, setAfter] = useState<string>(), rooms = useRooms(after);
  if (rooms === "asking") return <p className="busy">Looking</p>;
  if (rooms instanceof Error) return <p role="status">{rooms.message}</p>;

  return (
    <>
      {rooms.length === 0 && <p>Nobody is at work yet.</p>}
      <ul className="crews" aria-label="Crews at work">
        {rooms.map(({ code, name, players, maxPlayers, data }) => (
          <li key={code}>
            <bdi>{name}</bdi>
            <small>{earningsIn(data)}{players} of {maxPlayers}</small>
            <button type="button" disabled={players >= maxPlayers} onClick={() => join(code)}>
              {players < maxPlayers ? "Join" : "Full"}
            </button>
          </li>
        ))}
      </ul>
      {(after || rooms.length === PAGE_SIZE) && (
        <button
          type="button"
          onClick={() => setAfter(rooms.at(PAGE_SIZE - 1)?.code)}
        >
          {rooms.length === PAGE_SIZE ? "More crews" : "Back to the first"}
        </button>
      )}
    </>
  );
}

function earningsIn(data: unknown): string {
  const { earned } = Object(data);
  return Number.isSafeInteger(earned) && earned > 0 ? `${dollars(earned)} · ` : "";
}

/** One page of the room list, kept fresh. */
function useRooms(after: string | undefined): Answer {
  const [rooms, setRooms] = useState<Answer>("asking");

  useEffect(() => {
    const life = new AbortController(), { signal } = life;
    let timer = setTimeout(async function refresh() {
      const answer = await listRooms({ transport, game: GAME, after, limit: PAGE_SIZE, signal })
        .catch((error: Error) => error);
      if (signal.aborted) return;
      setRooms(answer);
      timer = setTimeout(refresh, REFRESH_MILLISECONDS);
    });
    return () => {
      life.abort();
      clearTimeout(timer);
    };
  }, [after]);

  return rooms;
}
