import { addEffect } from "./fiber.ts";
import { useLayoutEffect, useRef } from "./react.ts";
import { useStore } from "./store.ts";

/** What `RoomFrame` takes. */
export interface RoomFrameProps {
  /** Called just before each update: the place for `room.pawns.input`. */
  input?(): void;
}

/** In a `<Canvas>`: updates the room at the start of each frame, before every `useFrame`. */
export function RoomFrame({ input }: RoomFrameProps): null {
  const store = useStore("<RoomFrame>");
  const latestInput = useRef(input);
  useLayoutEffect(() => void (latestInput.current = input));

  useLayoutEffect(() => store.drive(), [store]);
  // Unlike `useFrame`, this is given the display's own time for the frame, which does not jitter.
  useLayoutEffect(() =>
    addEffect((now) => {
      if (store.room.status !== "closed") latestInput.current?.();
      store.update(now);
    }), [store]);

  return null;
}
