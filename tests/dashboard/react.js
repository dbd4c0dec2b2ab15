// React's package is CommonJS, so a browser needs its names spelled out.

export {
  createContext,
  createElement,
  useCallback,
  useContext,
  useEffect,
  useId,
  useReducer,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
