import type { Tools } from "../scenario/run-scenario.ts";

export async function loadSandbox(): Promise<NonNullable<Tools["simulateWithCode"]>> {
  throw new Error("The sandbox is not built yet.");
}
