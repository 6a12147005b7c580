import {
  createRopeView,
  type RopeSource,
  type RopeView,
  type RopeViewOptions,
} from "../rope/view/mod.ts";
import { useFrame } from "./fiber.ts";
import {
  createElement,
  type ReactNode,
  type Ref,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "./react.ts";
import { sameData } from "./same_data.ts";
import { namespaceOf, useStore } from "./store.ts";

/** What `RopeTubes` takes: the options of `createRopeView`. If one changes, the view is remade. */
export interface RopeTubesProps extends RopeViewOptions {
  /** Gets the view, for `hide` and `setStyle`. */
  ref?: Ref<RopeView>;
}

/** In a `<Canvas>`: draws all the room's ropes. */
export function RopeTubes({ ref, ...given }: RopeTubesProps): ReactNode {
  const ropes = namespaceOf<RopeSource>(useStore("<RopeTubes>"), "ropes", "<RopeTubes>");
  const [options, setOptions] = useState(given);
  if (!sameData(options, given)) setOptions(given);

  const parent = useRef<RopeView["object"]>(null), view = useRef<RopeView>(null);
  useLayoutEffect(() => {
    const made = view.current = createRopeView(ropes, options);
    parent.current!.add(made.object);
    return () => {
      view.current = null;
      made.dispose();
    };
  }, [ropes, options]);
  useImperativeHandle(ref, () => view.current!, [ropes, options]);
  useFrame(({ camera }) => view.current?.update(camera));

  return createElement("group", { ref: parent });
}
