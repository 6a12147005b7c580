/** What to tell a player for each reason that a request is refused. The rest need no word. */
export const HINTS: Readonly<Record<string, string>> = {
  "out-of-reach": "Too far away",
  "no-line-of-sight": "Something is in the way",
  "already-held": "Somebody is holding that",
  "already-riding": "There is no room on the line",
  "already-cut": "Somebody cut it first",
  "not-cuttable": "That will not cut",
  "wrong-preset": "That cannot be ridden now",
  "invalid-anchor": "Nothing holds that rope",
  "invalid-target": "You cannot take that now",
  "not-usable": "Not just yet",
  "grapple-failed": "Nothing in range to hook",
  "throttled": "Not so fast",
  "timeout": "The host did not answer",
  "denied": "The host said no",
};
