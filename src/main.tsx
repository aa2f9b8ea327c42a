import "./theme.css";
import { render } from "preact";
import { isEmbed, openFirst, report, work } from "./app/app.ts";
import { followChanges } from "./app/changes.ts";
import { beforeFiles } from "./app/opening-order.ts";
import { followPlayhead } from "./stage/zoom.ts";
import { App } from "./views/shell/app.tsx";

/** Links take a compressor and its dictionaries, which a first visit needs only once it has been drawn. */
const followAddress = () => import("./app/history.ts").then((history) => history.followAddress(), report);

function startApp(root: HTMLElement): void {
  followPlayhead(work);
  followChanges();
  if (location.hash.length > 1) beforeFiles(followAddress());
  else {
    openFirst();
    requestAnimationFrame(() => setTimeout(followAddress));
  }
  render(<App />, root);
}

const root = document.getElementById("app") as HTMLElement;
if (isEmbed(location.hash)) import("./views/figure/frame.ts").then(({ fillFrame }) => fillFrame(root));
else startApp(root);
