/**
 * The kit's link to React and React Three Fiber: a provider that opens a room, hooks that read it,
 * and components that draw it. Start with `createRoomContext`.
 *
 * @module
 */

export { createRoomContext, type RoomContext, type RoomProviderProps } from "./provider.ts";
export { type RoomState, useIds, useRoomStatus, useTable } from "./hooks.ts";
export { RoomFrame, type RoomFrameProps } from "./room_frame.ts";
export { Follow, type FollowProps } from "./follow.ts";
export { RopeTubes, type RopeTubesProps } from "./rope_tubes.ts";
