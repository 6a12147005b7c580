/**
 * Voice chat. List `voice()` in a room's features, have each player call `room.voice.join()`, and
 * play what they say with `spatialVoice(room)`.
 *
 * Sound goes straight from each player to each other, on connections of its own. The host says who
 * takes part, and passes on the few bytes that set up each connection.
 *
 * @module
 */

export type {
  JoinVoiceOptions,
  Voice,
  VoiceEvents,
  VoiceOptions,
  VoicePlayer,
  VoiceState,
} from "./api.ts";
export { voice } from "./feature.ts";
export {
  type SpatialVoice,
  spatialVoice,
  type SpatialVoiceOptions,
  type VoiceRoom,
} from "./spatial.ts";
