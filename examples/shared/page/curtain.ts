// The pages that cover the game: on the way in, and when it cannot go on.

import { type JoinFailure, RopekitError } from "ropekit";
import { addressOf, goTo, roomInAddress } from "./address.ts";
import { button, element, setText } from "./dom.ts";

const STAGES = {
  level: "Building the level",
  server: "Finding the room",
  link: "Linking to the host",
  handshake: "Catching up with the game",
};

const TAKING_LONG = "This is taking long. Check your connection, and reload the page.";

/** For each failure, a heading and what the player can do about it. */
const FAILURES: Readonly<Record<string, [string, string]>> = {
  "no-such-room": ["No such room", "A room ends when its last player leaves."],
  "room-full": ["The room is full", "Try again when somebody has left."],
  "version-mismatch": ["Different versions", "You and the host should both reload the page."],
  "refused": ["The host said no", "Ask them to let you in."],
  "no-route": ["No route to the host", "A firewall may be in the way. Try another network."],
  "aborted": ["Joining was cancelled", "Nothing was changed."],
} satisfies Record<Exclude<JoinFailure, "server-unreachable">, [string, string]>;

function show(role: "status" | "alert", ...content: Node[]): void {
  hideCurtain();
  document.exitPointerLock?.();
  const card = element("section", { className: "card", role }, ...content);
  document.body.append(element("div", { className: "curtain" }, card));
}

export function hideCurtain(): void {
  document.querySelector(".curtain")?.remove();
}

/** Shows how far the way in has come. A host has no use for the last two stages. */
export function showStage(stage: keyof typeof STAGES, isJoining: boolean): void {
  const reached = Object.keys(STAGES).indexOf(stage);
  const labels = isJoining ? Object.values(STAGES) : [STAGES.level, "Opening a room"];
  const steps = labels.map((label, index) => {
    const className = index < reached ? "done" : index === reached ? "busy" : "";
    return element("li", { className }, label);
  });

  const late = element("p", { className: "late" }, TAKING_LONG);
  const heading = element("h1", {}, isJoining ? "Joining a game" : "Starting a game");
  show("status", heading, element("ol", { className: "stages" }, ...steps), late);
}

/** Says why the game could not start. `playAlone` is offered if only the others are missing. */
export function showFailure(error: unknown, playAlone?: () => void): void {
  const code = error instanceof RopekitError ? error.code : "";
  const message = error instanceof Error ? error.message : String(error);

  if (code === "server-unreachable") return showOutage([message], playAlone);
  if (code in FAILURES) {
    const [heading, advice] = FAILURES[code];
    return showEnding(heading, [message, advice], playAlone);
  }

  // The rest of the message is for the game's developer.
  console.error(error);
  const heading = code === "unavailable"
    ? "Part of the game did not load"
    : "The game could not start";
  showDeadEnd(heading, [message.split("\n")[0]], retry);
}

/** The server is gone, so another room would be no help. */
export function showOutage(paragraphs: string[], playAlone?: () => void): void {
  const text = [...paragraphs, "Check your connection."];
  showDeadEnd("The server is out of reach", text, retry, playAlone);
}

/** This room is no more use. The ways on are the same code again, another, or a new room. */
export function showEnding(heading: string, paragraphs: string[], playAlone?: () => void): void {
  showDeadEnd(heading, paragraphs, elsewhere, playAlone);
}

/** Makes the controls that lead on. `enter` loads the page for a room, or with `null` a new one. */
type Ways = (enter: (code: string | null) => void) => Node[];

const retry: Ways = (enter) => [primary("Try again", () => enter(roomInAddress()))];

const elsewhere: Ways = (enter) => {
  const code = element("input", {
    value: roomInAddress() ?? "",
    placeholder: "Room code or link",
    ariaLabel: "Room code or link",
    required: true,
  });

  const form = element("form", { className: "row" }, code, element("button", {}, "Join"));
  form.onsubmit = (event) => {
    event.preventDefault();
    enter(code.value);
  };
  return [form, primary("Start a new game", () => enter(null))];
};

function primary(label: string, act: () => void): HTMLElement {
  return Object.assign(button(label, act), { className: "primary" });
}

function showDeadEnd(heading: string, text: string[], ways: Ways, playAlone?: () => void): void {
  const outcome = element("p", { className: "outcome", role: "status" });
  const controls = ways(async (code) => {
    setText(outcome, "Asking the server.");
    if (await goTo(addressOf(code)) === "no-answer") setText(outcome, "The server did not answer.");
  });
  if (playAlone) controls.push(button("Play on alone", playAlone));

  const paragraphs = text.map((paragraph) => element("p", {}, paragraph));
  show("alert", element("h1", {}, heading), ...paragraphs, ...controls, outcome);
}
