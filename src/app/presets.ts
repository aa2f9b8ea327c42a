import { findPreset } from "../../sim/scenario/presets.ts";
import { openScenario } from "../stage/scenario.ts";
import { report, work } from "./app.ts";

export const openPreset = (name: string) => openScenario(work, findPreset(name)).catch(report);
