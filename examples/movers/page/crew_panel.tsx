// The corner that shows the room: who is in it, who is talking, and the page's buttons.

import type { CSSProperties, MouseEvent } from "react";
import { addressOf, inviteLink } from "../../shared/page/address.ts";
import { notify } from "../../shared/page/notices.ts";
import { openSettings } from "../../shared/page/settings_panel.ts";
import { colourOf } from "../../shared/scene/characters.ts";
import { BOT_COLOUR } from "../art/movers.tsx";
import { botOf } from "../rules/crew.ts";
import { preferences } from "./preferences.ts";
import { useRoom, useRoomValue } from "./room.ts";

/** Why a player who asked for voice cannot be heard. */
const VOICE_TROUBLE: Readonly<Record<string, string>> = {
  "denied": "The microphone was refused. You can still listen.",
  "no-microphone": "There is no microphone. You can still listen.",
  "relay": "Voice needs a direct link to the host.",
  "unsupported": "This browser cannot do voice.",
};

/** A clicked button gives up the focus, or the next jump would press it again. */
function dropFocus({ target, detail: clicks }: MouseEvent): void {
  if (clicks > 0 && target instanceof HTMLButtonElement) target.blur();
}

export function CrewPanel() {
  const room = useRoom(), link = inviteLink(room.code!);
  const title = useRoomValue(({ movers }) => movers.tally().name);

  async function invite(): Promise<void> {
    try {
      await navigator.clipboard.writeText(link);
      notify("The invite link is copied.");
    } catch {
      // The clipboard is only for pages served over HTTPS or from this machine.
      notify("Send this page's address to a friend.");
    }
  }

  return (
    <aside className="room panel" onClick={dropFocus}>
      <h1>
        <bdi>{title}</bdi>
        <code>{room.code}</code>
      </h1>
      <Roster />
      <div className="row actions">
        <VoiceButton />
        <button type="button" onClick={invite}>Invite</button>
        <button type="button" onClick={() => openSettings(preferences, room.names.rename)}>
          Settings
        </button>
        <LeaveButton />
      </div>
    </aside>
  );
}

function Roster() {
  const rows = useRoomValue((room) => {
    const players = room.players.list().map(({ id, isHost, status }) => {
      const talker = room.voice.get(id);
      const notes = [
        id === room.player && "you",
        isHost && "host",
        status === "lost" && "away",
        talker && (talker.speaking ? "talking" : talker.muted ? "muted" : "voice"),
      ];
      const note = notes.filter(Boolean).join(" · ");
      return { key: String(id), name: room.names.of(id), colour: colourOf(room.names, id), note };
    });
    const bot = { key: "bot", name: "Bot", colour: BOT_COLOUR, note: "until someone joins" };
    return botOf(room) === undefined ? players : [...players, bot];
  });

  return (
    <ul className="roster">
      {rows.map(({ key, name, colour, note }) => (
        <li key={key} style={{ "--player": colour } as CSSProperties}>
          <span>{name}</span>
          <small>{note}</small>
        </li>
      ))}
    </ul>
  );
}

function VoiceButton() {
  const { voice } = useRoom();
  const { status, muted } = useRoomValue(({ voice }) => ({ ...voice.state, muted: voice.muted }));

  async function join(): Promise<void> {
    const { reason } = await voice.join();
    if (reason && reason in VOICE_TROUBLE) notify(VOICE_TROUBLE[reason]);
  }

  if (status !== "on") {
    return <button type="button" className="primary" onClick={join}>Talk</button>;
  }
  return (
    <button type="button" onClick={() => voice.mute(!muted)}>{muted ? "Unmute" : "Mute"}</button>
  );
}

export function LeaveButton() {
  const room = useRoom();

  function leave(): void {
    room.close();
    location.assign(addressOf(null));
  }

  return <button type="button" onClick={leave}>Leave</button>;
}
