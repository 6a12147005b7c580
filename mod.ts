/**
 * ropekit: ropes, ziplines and carrying for peer-to-peer browser games. Start with `hostRoom` or
 * `joinRoom`, and list the features that the game uses.
 *
 * @module
 */

export { RopekitError } from "./common/mod.ts";
export type {
  BadSaveReason,
  BodyId,
  ErrorCode,
  Id,
  JoinFailure,
  Logger,
  PawnId,
  PlayerId,
  Pose,
  Quat,
  RopeId,
  Vec3,
} from "./common/mod.ts";

export { type HostOptions, hostRoom, type JoinOptions, joinRoom } from "./room.ts";
export { defineFeature, field, listRooms, TICK_RATE, webrtc } from "./net/mod.ts";
export type {
  Feature,
  Field,
  Fields,
  ListedRoom,
  Listing,
  ListOptions,
  Net,
  OlderSave,
  Player,
  Result,
  Room,
  SavedPlayer,
  Table,
  Ticket,
  Transport,
  Turn,
  Values,
  WebrtcOptions,
} from "./net/mod.ts";

export { bodies } from "./physics/mod.ts";
export type {
  Bodies,
  BodyInfo,
  BodyOptions,
  ConvexShape,
  Hit,
  MeshShape,
  Motion,
  Overlap,
  PhysicsWorld,
  QueryFilter,
  Shape,
  StaticId,
  StaticOptions,
} from "./physics/mod.ts";

export { prediction } from "./bridge/mod.ts";
export type { IslandPrediction, PredictionOptions } from "./bridge/mod.ts";

export { joints } from "./physics/mod.ts";
export type { JointId, JointInfo, JointOptions, Joints, JointSettings } from "./physics/mod.ts";

export { controller, ownerMovement, pawns } from "./bridge/mod.ts";
export type {
  Bridge,
  ControllerTick,
  Look,
  Movement,
  PawnInfo,
  PawnInput,
  PawnOptions,
  Pawns,
  PawnStep,
  PawnView,
} from "./bridge/mod.ts";

export { interactables, targets } from "./request/mod.ts";
export type {
  Behaviour,
  HoldEnding,
  Interactable,
  InteractableId,
  InteractablePreset,
  Interactables,
  Target,
  Targets,
  UseReason,
} from "./request/mod.ts";

export { contacts, levels, triggers } from "./level/mod.ts";
export type {
  Contact,
  LevelLoading,
  Levels,
  LevelStatus,
  Occupant,
  TriggerId,
  TriggerOptions,
  Triggers,
} from "./level/mod.ts";

export { carry } from "./carry/mod.ts";
export type {
  Carry,
  Carryable,
  CarryPhase,
  CarryPreset,
  GrabOptions,
  GrabReason,
  Grasp,
  GraspInput,
  ReleaseReason,
} from "./carry/mod.ts";

export { ziplines } from "./zipline/mod.ts";
export type { ZiplineEnding, ZiplinePreset, ZiplineRide, Ziplines } from "./zipline/mod.ts";

export { swings } from "./rope/mod.ts";
export type { Swing, SwingEnding, SwingPreset, Swings } from "./rope/mod.ts";

export { gear, standardGear } from "./gear/mod.ts";
export type {
  Build,
  Gear,
  GearOptions,
  GearView,
  HitboxDefinition,
  MovesetDefinition,
  PartDefinition,
  Tool,
  ToolDefinition,
  WorkingBuild,
} from "./gear/mod.ts";
export { ropes } from "./rope/mod.ts";
export type {
  AnchorOptions,
  CutReason,
  FixingOptions,
  NearestRope,
  RopeEnd,
  RopeInfo,
  RopeOptions,
  RopePreset,
  RopePresetOptions,
  Ropes,
  RopesOptions,
} from "./rope/mod.ts";
export { hauling } from "./rope/mod.ts";
export type { Cargo, Hauling, HaulingOptions, RopeInHand } from "./rope/mod.ts";
