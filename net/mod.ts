/**
 * Rooms, the tick, and the seam that features are written against. It names no feature: it knows
 * players, input frames, tables, streams, events and requests. It does no I/O: a transport moves
 * the bytes, and the caller passes the time.
 *
 * @module
 */

export {
  defineFeature,
  type Feature,
  type FeatureDefinition,
  type Namespaces,
  type OlderSave,
} from "./feature.ts";
export type {
  CommonReason,
  PendingRequest,
  Request,
  RequestDefinition,
  RequestEnding,
  RequestEvents,
  Requests,
  Result,
  Ticket,
  Veto,
} from "./input/request.ts";
export { openRoom } from "./room/open.ts";
export type {
  BareRoom,
  ClientStats,
  CloseReason,
  LinkStats,
  Room,
  RoomEvents,
  RoomStats,
  RoomStatus,
  ServerStatus,
  Stopwatch,
} from "./room/room.ts";
export type { Player, Players, PlayerStatus, SavedPlayer } from "./room/players.ts";
export type { JoinStage, RoomOptions, Timeouts } from "./room/settings.ts";
export type { Button } from "./schema/button.ts";
export { checked as checkedField, type Data, plainData } from "./schema/data.ts";
export type { Field, Fields, FieldsOf, Value, Values } from "./schema/field.ts";
export * as field from "./schema/fields.ts";
export type {
  Connectivity,
  Hooks,
  Net,
  NetEvent,
  Phase,
  Sample,
  Stream,
  StreamOptions,
  Table,
  TableEvents,
  TableOptions,
} from "./seam.ts";
export { type ListOptions, listRooms } from "./signalling/client/list_rooms.ts";
export type { ListedRoom, Listing } from "./signalling/protocol/listing.ts";
export type { Input, InputChange, Turn } from "./input/turn.ts";
export { TokenBucket } from "./input/token_bucket.ts";
export type { LinkConditions } from "./testing/conditions.ts";
export { type ConditionedTransport, withConditions } from "./testing/with_conditions.ts";
export { TICK_RATE, TICK_SECONDS, ticksIn } from "./time.ts";
export type { Transport } from "./transport/transport.ts";
export { webrtc, type WebrtcOptions } from "./webrtc/mod.ts";
