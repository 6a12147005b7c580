// What a player does: wanders about the middle of the yard, and asks for anything.

const REQUESTS = [
  (room, _, { rope }) => room.ziplines.mount(rope),
  (room) => room.ziplines.dismount(),
  (room, _, { rope }) => room.swings.takeHold(rope),
  (room) => room.swings.letGo(),
  (room, _, { crate }) => room.carry.grab(crate),
  (room) => room.carry.drop(),
  (room, dice) => room.carry.throw({ strength: dice.between(0, 0.2) }),
  (room, dice, { rope }) => room.ropes.cut(rope, { at: dice.random() }),
  (room, _, { rope }) => room.hauling.take(rope),
  (room) => room.hauling.tie(),
  (room) => room.hauling.letGo(),
  (room, _, { crate }) => room.hauling.hang(crate),
  (room) => room.gear.equip(0),
  (room) => room.gear.use(),
  (room, dice) => room.interactables.use(dice.pick(room.interactables.ids()) ?? 0),
  (room) => room.interactables.release(),
  (room) => room.targets.find()?.act(),
];

/** One frame of it. Returns the ticket of a request, if it made one. */
export function playPlayer(room, dice) {
  const view = room.pawns.own === null ? undefined : room.pawns.view(room.pawns.own);
  if (view && dice.every(0.4)) {
    const yaw = Math.atan2(view.position.x, view.position.z) + dice.between(-1.5, 1.5);
    room.pawns.input({
      move: { forward: dice.between(0.3, 1) },
      look: { yaw, pitch: dice.between(-0.5, 0.5) },
      sprint: dice.chance(0.2),
      jump: dice.chance(0.1),
    });
    room.hauling.input({ pull: dice.pick([-1, 0, 0, 1]) });
    room.swings.input({ reel: dice.pick([-1, 0, 0, 1]) });
  }

  if (!dice.every(0.3)) return undefined;
  const rope = dice.pick(room.ropes.ids()) ?? 0, crate = dice.pick(room.carry.ids()) ?? 0;
  return dice.pick(REQUESTS)(room, dice, { rope, crate });
}

export function quietenPlayer(room) {
  room.pawns.input({ move: {}, sprint: false, jump: false });
  room.hauling.input({ pull: 0 });
  room.swings.input({ reel: 0 });
}
