/**
 * The test network: peers and a signalling server in one process, on a virtual clock, over seeded
 * links with delay, jitter, loss, duplication, reordering, stalls and a bandwidth cap. It runs the
 * same session and the same room rules as a real game. The same conditions can wrap a real link.
 *
 * @module
 */

export type { LinkConditions } from "./conditions.ts";
export { createTestNetwork, type TestNetwork, type TestNetworkOptions } from "./network.ts";
export type { TestPeer, TestPeerOptions, Traffic } from "./peer.ts";
export type { TestServer } from "./virtual_server.ts";
export { type ConditionedTransport, withConditions } from "./with_conditions.ts";
export { createTestGame, type TestGame, type TestGameOptions, type TestRoom } from "./game.ts";
