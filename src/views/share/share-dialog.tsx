import "./share.css";
import { useState } from "preact/hooks";
import { lazy } from "../lazy.tsx";
import { Modal } from "../modal.tsx";
import { Segmented } from "../segmented.tsx";
import { ChartTab } from "./chart-tab.tsx";
import { LinkTab } from "./link-tab.tsx";
import { useDraft } from "./use-draft.ts";

const TABS = { link: "Link", chart: "Charts and data", figure: "Embed" };

const FigureTab = lazy(async () => (await import("./figure-tab.tsx")).FigureTab);

export function ShareDialog() {
  const [tab, setTab] = useState("link");
  const drafting = useDraft();
  return (
    <Modal title="Share" class="share" tools={<Segmented label="Share" options={TABS} value={tab} onChange={setTab} />}>
      {tab === "link" && <LinkTab {...drafting} />}
      {tab === "chart" && <ChartTab />}
      {tab === "figure" && <FigureTab {...drafting} />}
    </Modal>
  );
}
