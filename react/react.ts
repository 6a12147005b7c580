// The one file that names React.

// @ts-types="npm:@types/react@19.3.4"
export {
  createContext,
  createElement,
  type ReactNode,
  type Ref,
  useContext,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from "npm:react@19.3.1";
