// Apart from the other presets, which the page's first picture does not need.
import file from "../../presets/scenarios/pi-defaults.json" with { type: "json" };
import { readScenario, type Scenario } from "./scenario.ts";

export const firstPreset = (): Scenario => readScenario(file);
