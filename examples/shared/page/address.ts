// The room, as the page's address holds it.

export function roomInAddress(): string | null {
  return new URLSearchParams(location.search).get("room") || null;
}

/** This page's address, with its other settings, for another room or for none. */
export function addressOf(code: string | null): URL {
  const address = new URL(location.href);
  // With a fragment, going to the same address would not load the page again.
  address.hash = "";
  if (code === null) address.searchParams.delete("room");
  else address.searchParams.set("room", code);
  return address;
}

/** The link to send to others. It leaves out this player's name and settings. */
export function inviteLink(code: string): string {
  return `${location.origin}${location.pathname}?room=${code}`;
}

/** Goes to an address only if it answers, since the browser's error page offers no way on. */
export async function goTo(address: URL): Promise<"gone" | "no-answer"> {
  const asking = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(5000) } as const;
  const answer = await fetch(address, asking).catch(() => undefined);
  if (!answer?.ok) return "no-answer";

  location.assign(address);
  return "gone";
}
