import { setFields, useWork, work } from "../../app/app.ts";
import { readAtPlayhead } from "../../stage/playback.ts";
import { axisOf } from "../../stage/zoom.ts";
import { Segmented } from "../segmented.tsx";

/** How the charts are drawn. */
export function ViewMenu() {
  const axis = useWork(axisOf);
  const isIdeal = useWork((state) => state.fields.reuse === "ideal");
  return (
    <>
      <div class="choice-row">
        Across
        <Segmented
          label="Horizontal axis"
          options={{ request: "By request", time: "By time" }}
          value={axis}
          onChange={(name) => setFields({ axis: name === "time" ? name : null })}
        />
      </div>
      <div class="choice-row">
        Cache reuse
        <Segmented
          label="Reuse shown"
          options={{ billed: "As billed", ideal: "With ideal" }}
          value={isIdeal ? "ideal" : "billed"}
          onChange={(name) => setFields({ reuse: name === "ideal" ? name : null })}
        />
      </div>
      <button type="button" onClick={() => readAtPlayhead(work)}>
        Read the messages here
      </button>
      <p class="hint">Click a chart to move the playhead there. Drag across it to zoom.</p>
    </>
  );
}
