import "./theme.css";
import { render } from "preact";
import { followChanges } from "./store/changes.ts";
import { followAddress } from "./store/history.ts";
import { App } from "./views/shell/app.tsx";

followChanges();
followAddress();
render(<App />, document.getElementById("app") as HTMLElement);
