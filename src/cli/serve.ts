import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { networkInterfaces } from "node:os";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { InputError } from "../../sim/input-error.ts";
import { unknownName } from "../../sim/settings/names.ts";
import { count } from "../../sim/settings/param.ts";
import { readValue } from "../../sim/settings/read-values.ts";
import { print, tell } from "./output.ts";

export const DEFAULT_PORT = 4870;
const LOOPBACK = "127.0.0.1";
const EVERYWHERE = "0.0.0.0";
const PORT = count("Port", DEFAULT_PORT, "", { max: 65_535 });

interface ServeOptions {
  port?: string;
  host?: string | true;
  open: boolean;
}

export function addServe(program: Command): void {
  program
    .option("--port <n>", `serve the page on this port (default: ${DEFAULT_PORT}, or any that is free)`)
    .option("--host [address]", "serve it to the room, not only to this machine")
    .option("--no-open", "do not open a browser")
    .helpCommand(true)
    .allowExcessArguments()
    .action(async (options: ServeOptions) => {
      const [stray] = program.args;
      if (stray !== undefined)
        throw unknownName(
          "command",
          stray,
          program.commands.map((command) => command.name()),
        );
      await serve(options);
    });
}

async function serve(options: ServeOptions): Promise<void> {
  const port = Number(readValue(PORT, options.port ?? DEFAULT_PORT, "--port"));
  const host = options.host === true ? EVERYWHERE : (options.host ?? LOOPBACK);
  const site = fileURLToPath(new URL("../site", import.meta.url));
  if (!existsSync(site)) throw new InputError("The page is not built yet. Run: npm run build");

  // It lists the site's files once, and answers for those alone.
  const { default: sirv } = await import("sirv");
  // Pages elsewhere load figure.js, which as a module needs this leave. The files are the same for everyone.
  const setHeaders = (response: ServerResponse) => response.setHeader("Access-Control-Allow-Origin", "*");
  const serveFile = sirv(site, { etag: true, maxAge: 0, setHeaders });
  const server = createServer((request, response) => {
    // No file here is fetched in parts, and sirv throws on a range that runs backwards.
    request.headers.range = undefined;
    serveFile(request, response);
  });
  try {
    await listen(server, port, host).catch((error) =>
      options.port === undefined ? listen(server, 0, host) : Promise.reject(error),
    );
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(
      code === "EADDRINUSE"
        ? `Port ${port} is in use. Choose another with --port.`
        : `Cannot listen on ${host}:${port} (${code}).`,
    );
  }

  const addressOf = (name: string): string =>
    `http://${name.includes(":") ? `[${name}]` : name}:${(server.address() as AddressInfo).port}/`;
  const addresses = (host === EVERYWHERE ? [...roomAddresses(), LOOPBACK] : [host]).map(addressOf);
  for (const address of addresses) print(`Cutpoint is at ${address}`);
  if (host === EVERYWHERE && addresses.length === 1)
    tell("This machine is on no network, so nobody else can reach it.");
  if (options.open)
    await (await import("open")).default(addresses[0]).catch(() => tell("Open that address in a browser."));
}

async function listen(server: Server, port: number, host: string): Promise<void> {
  await once(server.listen(port, host), "listening");
}

function roomAddresses(): string[] {
  const all = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return all.filter(({ family, internal }) => family === "IPv4" && !internal).map(({ address }) => address);
}
