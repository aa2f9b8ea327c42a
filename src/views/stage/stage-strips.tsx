import { focusedRun, useShown, useStage } from "../../stage/stage.ts";
import { Strips, type StripsProps } from "../../strips/strips.tsx";

type Props = Partial<Pick<StripsProps, "fit" | "hidesTrigger">> & { opensMessages?: boolean };

/** The strips at the playhead. */
export function StageStrips({ fit = "run", hidesTrigger, opensMessages = true }: Props) {
  const stage = useStage();
  return (
    <Strips
      run={useShown(focusedRun)}
      step={useShown((state) => state.step)}
      moves={useShown((state) => state.moves)}
      beat={useShown((state) => state.beat)}
      inspected={useShown((state) => state.inspected)}
      fit={fit}
      hidesTrigger={hidesTrigger}
      onInspect={opensMessages ? (inspected) => stage.setState({ inspected, playing: false }) : undefined}
    />
  );
}
