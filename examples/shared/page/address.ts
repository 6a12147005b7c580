// The room, as the page's address holds it.

export function roomInAddress(): string | null {
  return new URLSearchParams(location.search).get("room") || null;
}

/** This page's address, with its other settings, for another room or for none. */
export function addressOf(code: string | null): URL {
  const address = new URL(location.href);
  if (code === null) address.searchParams.delete("room");
  else address.searchParams.set("room", code);
  return address;
}

/** The link to send to others. It leaves out this player's name and settings. */
export function inviteLink(code: string): string {
  return `${location.origin}${location.pathname}?room=${code}`;
}
