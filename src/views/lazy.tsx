import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useStage } from "../stage/stage.ts";

/** A component whose code is fetched when it is first shown, and so stays out of the first load. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let loaded: ComponentType<Props> | null = null;
  return (props) => {
    const { report } = useStage().notices;
    const [Loaded, setLoaded] = useState(() => loaded);
    useEffect(() => {
      load().then((component) => {
        loaded = component;
        setLoaded(() => component);
      }, report);
    }, []);
    return Loaded && <Loaded {...props} />;
  };
}
