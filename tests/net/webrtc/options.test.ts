import assert from "node:assert/strict";
import { webrtc } from "../../../net/webrtc/mod.ts";

const server = "http://127.0.0.1:8000";

Deno.test("a wrong option throws at set-up, and names its key", () => {
  const wrong: [object | undefined, RegExp][] = [
    [undefined, /webrtc\.server must be/],
    [{ server: "ftp://example.com" }, /webrtc\.server must be an http/],
    [{ server, relais: "never" }, /no key "relais"/],
    [{ server, relay: true }, /webrtc\.relay must be one of/],
    [{ server, iceTransportPolicy: "none" }, /webrtc\.iceTransportPolicy/],
    [{ server, bindAddress: "localhost" }, /webrtc\.bindAddress must be an IP address/],
    [{ server, bindAddress: "1.2.3.400" }, /webrtc\.bindAddress/],
    [{ server, iceServers: ["stun:a.test"] }, /webrtc\.iceServers\[0\] must be an object/],
    [{ server, iceServers: [{ urls: "a.test:3478" }] }, /iceServers\[0\]\.urls must be a STUN/],
    [{ server, iceServers: [{ urls: [] }] }, /iceServers\[0\]\.urls must be a list/],
    [{ server, iceServers: [{ urls: "turn:a.test" }] }, /iceServers\[0\]\.username/],
    [{ server, logger: {} }, /webrtc\.logger/],
  ];

  for (const [options, message] of wrong) {
    assert.throws(() => webrtc(options as never), { code: "invalid-value", message });
  }
});

Deno.test("each transport in a process has a memory of its own", () => {
  const iceServers = [
    { urls: "stun:[::1]:3478" },
    { urls: ["turns:a.test:443?transport=tcp"], username: "rider", credential: "secret" },
  ];
  const [first, second] = [webrtc({ server }), webrtc({ server, iceServers, bindAddress: "::1" })];

  first.memory.set("seat", "one");
  assert.deepEqual([first.memory.get("seat"), second.memory.get("seat")], ["one", undefined]);

  first.memory.set("seat", undefined);
  assert.equal(first.memory.get("seat"), undefined);
});
