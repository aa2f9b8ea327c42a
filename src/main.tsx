import "./theme.css";
import { render } from "preact";
import { followAddress } from "./store/history.ts";
import { App } from "./views/shell/app.tsx";

followAddress();
render(<App />, document.getElementById("app") as HTMLElement);
