import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

// The headless shell opens a page in a fraction of the time.
const COMMANDS = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "microsoft-edge",
];
const MAC_APPS = ["Chromium", "Google Chrome", "Microsoft Edge"];
const WINDOWS_APPS = [
  "Chromium/Application/chrome.exe",
  "Google/Chrome/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
];

const within = (folders: (string | undefined)[], names: string[]) =>
  folders.flatMap((folder) => (folder ? names.map((name) => join(folder, name)) : []));

export const findCommand = (name: string) =>
  within((process.env.PATH ?? "").split(delimiter), [name]).find((path) => existsSync(path));

/** The path of a Chromium on this machine: the one that CHROMIUM names, or else one in a usual place; `null` if none. */
export function findChromium(env = process.env) {
  if (env.CHROMIUM) return env.CHROMIUM;
  const candidates = [
    ...within((env.PATH ?? "").split(delimiter), COMMANDS),
    ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...within([env.PROGRAMFILES, env["PROGRAMFILES(X86)"], env.LOCALAPPDATA], WINDOWS_APPS),
  ];
  return candidates.find((path) => existsSync(path)) ?? null;
}

/** Playwright's launch options for that browser, kept from calling home. */
export function launchOptions() {
  return {
    executablePath: findChromium() ?? undefined,
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"],
  };
}
