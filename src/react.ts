// What zustand takes from "react". It imports the default export, and preact/compat's would bring in all of that package.
import { useCallback, useDebugValue, useSyncExternalStore } from "preact/compat";

export default { useCallback, useDebugValue, useSyncExternalStore };
