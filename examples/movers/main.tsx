// The removals game's page: the lobby, or the room that was picked there or that the address names.

import { StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { addressOf, roomInAddress } from "../shared/page/address.ts";
import { hideCurtain, showFailure } from "../shared/page/curtain.ts";
import { Game } from "./page/game.tsx";
import { Lobby } from "./page/lobby.tsx";
import { preferences } from "./page/preferences.ts";
import { type Crew, RoomProvider } from "./page/room.ts";
import { Player } from "./player.ts";

const player = new Player(document.querySelector("#surface")!, preferences);

function App() {
  const [isJoining, setJoining] = useState(roomInAddress() !== null);
  const [crew, setCrew] = useState<Crew>();

  function join(code: string): void {
    history.replaceState(null, "", addressOf(code));
    setJoining(true);
  }

  if (!isJoining && !crew) return <Lobby join={join} host={setCrew} />;
  return (
    <RoomProvider options={crew} failed={(error) => <Failure error={error} />}>
      <Game player={player} />
    </RoomProvider>
  );
}

function Failure({ error }: { error: Error }) {
  useEffect(() => showFailure(error), [error]);
  return null;
}

hideCurtain();
createRoot(document.querySelector("#root")!, { onUncaughtError: (error) => showFailure(error) })
  .render(
    <StrictMode>
      <App />
    </StrictMode>,
  );

// For the console, and for tests.
Object.assign(globalThis, { player, preferences });
