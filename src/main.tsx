import "./theme.css";
import { render } from "preact";
import { followChanges } from "./store/changes.ts";
import { openFirst } from "./store/scenario.ts";
import { followStage } from "./store/stage.ts";
import { report } from "./store/store.ts";
import { App } from "./views/shell/app.tsx";

/** Links take a compressor and its dictionaries, which a first visit needs only once it has been drawn. */
const followAddress = () => import("./store/history.ts").then((history) => history.followAddress(), report);

followChanges();
followStage();
if (location.hash.length > 1) followAddress();
else {
  openFirst();
  requestAnimationFrame(() => setTimeout(followAddress));
}
render(<App />, document.getElementById("app") as HTMLElement);
