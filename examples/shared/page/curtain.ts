// The pages that cover the game: on the way in, and when it cannot go on.

import { type JoinFailure, RopekitError } from "ropekit";
import { addressOf, roomInAddress } from "./address.ts";
import { button, element } from "./dom.ts";

const STAGES = {
  level: "Building the level",
  server: "Finding the room",
  link: "Linking to the host",
  handshake: "Catching up with the game",
};

/** For each failure, a heading and what the player can do about it. */
const FAILURES: Readonly<Record<string, [string, string]>> = {
  "no-such-room": ["No such room", "A room ends when its last player leaves."],
  "room-full": ["The room is full", "Try again when somebody has left."],
  "version-mismatch": ["Different versions", "You and the host should both reload the page."],
  "refused": ["The host said no", "Ask them to let you in."],
  "no-route": ["No route to the host", "A firewall may be in the way. Try another network."],
  "server-unreachable": ["The server is out of reach", "Check your connection."],
  "aborted": ["Joining was cancelled", "Nothing was changed."],
} satisfies Record<JoinFailure, [string, string]>;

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

  const heading = element("h1", {}, isJoining ? "Joining a game" : "Starting a game");
  show("status", heading, element("ol", { className: "stages" }, ...steps));
}

/** Says why the game could not start. */
export function showFailure(error: unknown): void {
  const known = error instanceof RopekitError ? FAILURES[error.code] : undefined;
  if (!known) console.error(error);

  const [heading, advice] = known ?? ["The game could not start", "It needs WebGL 2."];
  showEnding(heading, error instanceof Error ? error.message : String(error), advice);
}

/** A dead end, with the ways on from it: this room again, another, or a new one. */
export function showEnding(heading: string, ...paragraphs: string[]): void {
  const code = element("input", {
    value: roomInAddress() ?? "",
    placeholder: "Room code or link",
    ariaLabel: "Room code or link",
    required: true,
  });

  const form = element("form", { className: "row" }, code, element("button", {}, "Join"));
  form.onsubmit = (event) => {
    event.preventDefault();
    location.assign(addressOf(code.value));
  };

  const host = button("Start a new game", () => location.assign(addressOf(null)));
  host.className = "primary";

  const text = paragraphs.map((paragraph) => element("p", {}, paragraph));
  show("alert", element("h1", {}, heading), ...text, form, host);
}
