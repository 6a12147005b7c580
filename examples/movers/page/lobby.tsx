// The first screen: the crews that are at work, those that this browser has saved, and a new one.

import { useFrame } from "@react-three/fiber";
import { useState } from "react";
import { MAX_NAME_LENGTH } from "../../shared/names.ts";
import { setPreference } from "../../shared/page/preferences.ts";
import { Stage } from "../art/stage.tsx";
import { Showroom } from "../art/things.tsx";
import { MAX_CREW_NAME } from "../rules/tally.ts";
import { preferences } from "./preferences.ts";
import type { Crew } from "./room.ts";
import { RoomList } from "./room_list.tsx";
import { savedCrews } from "./saves.ts";
import { describeTally } from "./wording.ts";

interface Props {
  join(code: string): void;
  host(crew: Crew): void;
}

export function Lobby({ join, host }: Props) {
  return (
    <>
      <Stage>
        <Flyover />
        <Showroom />
      </Stage>
      <main className="lobby">
        <section className="card" aria-label="Lobby">
          <h1>Heave &amp; Ho</h1>
          <p>Get it all into the van in five minutes. Breakages come out of your pay.</p>
          <label>
            Your name
            <input
              defaultValue={preferences.name}
              maxLength={MAX_NAME_LENGTH}
              onChange={({ target }) =>
                setPreference(preferences, "name", target.value.toWellFormed())}
            />
          </label>

          <h2>Join a crew</h2>
          <RoomList join={join} />

          <h2>Or run your own</h2>
          <OwnCrews host={host} />
        </section>
      </main>
    </>
  );
}

function OwnCrews({ host }: Pick<Props, "host">) {
  const [saved] = useState(savedCrews), [isListed, setListed] = useState(true);

  function start(form: FormData): void {
    const name = String(form.get("crew")).toWellFormed().trim() || "A new crew";
    host({ id: Math.random().toString(36).slice(2), name, isListed });
  }

  return (
    <>
      <ul className="crews" aria-label="Saved crews">
        {saved.map(({ id, name, ...tally }) => (
          <li key={id}>
            <bdi>{name}</bdi>
            <small>{describeTally(tally)}</small>
            <button type="button" onClick={() => host({ id, name, isListed })}>Continue</button>
          </li>
        ))}
      </ul>
      <form className="row" action={start}>
        <input
          name="crew"
          aria-label="Crew name"
          placeholder="Crew name"
          maxLength={MAX_CREW_NAME}
        />
        <button type="submit" className="primary">Start</button>
      </form>
      <label className="tick">
        <input type="checkbox" checked={isListed} onChange={() => setListed(!isListed)} />
        List it, so that anyone can join
      </label>
      <p>A bot helps you until someone comes.</p>
    </>
  );
}

function Flyover() {
  useFrame(({ camera, clock }) => {
    const angle = 0.8 + 0.12 * Math.sin(clock.elapsedTime / 8);
    camera.position.set(21 * Math.sin(angle), 5.5, 4 + 21 * Math.cos(angle));
    camera.lookAt(-4, 3, 8);
  });
  return null;
}
