import fc from "npm:fast-check@4";

const TYPES = [
  ...["host", "join", "resume", "members", "report", "resign", "leave", "ping"],
  ...["dial", "signal", "accept", "hang-up"],
  ...["welcome", "room", "ice", "away", "pong", "refused", "__proto__", "constructor"],
];

/** Frames that are noise, nearly right, or right but out of place, about these peers and code. */
export function nonsense(peers: string[], code: string): fc.Arbitrary<string | Uint8Array> {
  const peer = fc.constantFrom(...peers, "__defineGetter__");
  const small = fc.nat(3);
  const token = fc.constant("x".repeat(24));
  const members = fc.array(peer, { maxLength: 4 });
  const plausible = fc.record({
    type: fc.constantFrom(...TYPES),
    peer,
    self: peer,
    host: peer,
    link: small,
    epoch: small,
    members,
    code: fc.constant(code),
    secret: token,
    lost: fc.boolean(),
    route: fc.constantFrom("direct", "relay"),
    signal: fc.string(),
    ticket: fc.record({
      key: token,
      epoch: small,
      host: peer,
      members,
      issuedAt: small,
      seal: token,
    }),
  });

  const key = fc.constantFrom("version", "peer", "link", "epoch", "members", "ticket", "servers");
  const damaged = fc.tuple(plausible, key, fc.jsonValue())
    .map(([message, key, value]) => ({ ...message, [key]: value }));

  const relayed = fc.tuple(fc.nat(2), small, peer, fc.uint8Array({ maxLength: 1200, size: "max" }))
    .map(([channel, link, peer, payload]) =>
      Uint8Array.of(channel, 0, 0, 0, link, ...new TextEncoder().encode(peer), ...payload)
    );

  return fc.oneof(
    { weight: 12, arbitrary: plausible.map((each) => JSON.stringify({ ...each, version: 1 })) },
    { weight: 3, arbitrary: damaged.map((each) => JSON.stringify(each)) },
    { weight: 4, arbitrary: relayed },
    fc.json(),
    fc.oneof(fc.string({ unit: "binary" }), fc.uint8Array()),
    fc.constantFrom("[".repeat(30_000), "[".repeat(15_000) + "]".repeat(15_000), "null"),
  );
}
