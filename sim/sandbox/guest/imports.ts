import { complete, findModel } from "./pi-extension.ts";
import { convertToLlm, estimateTokens, serializeConversation } from "./pi-messages.ts";

const PI_PACKAGE = /^@(?:earendil-works|mariozechner)\/(pi-coding-agent|pi-ai)(?:\/compat)?$/;
let ids = 0;

const PACKAGES: Record<string, object> = {
  "pi-coding-agent": { convertToLlm, serializeConversation, estimateTokens },
  "pi-ai": {
    complete,
    completeSimple: complete,
    getModel: findModel,
    uuidv7: () => `00000000-0000-7000-8000-${String(++ids).padStart(12, "0")}`,
  },
};

function notOffered(what: string): Error {
  const offers = Object.entries(PACKAGES).map(
    ([name, offered]) => `${Object.keys(offered).join(", ")} from "@earendil-works/${name}"`,
  );
  return new Error(`${what} is not offered here. You can import ${offers.join("; ")}; and types from anywhere.`);
}

export function importPackage(name: string): object {
  const offered = PACKAGES[PI_PACKAGE.exec(name)?.[1] ?? ""];
  if (!offered) throw notOffered(`"${name}"`);
  return new Proxy(offered, {
    get(target, field) {
      if (field === "__esModule") return true;
      if (field in target || field === "then" || typeof field === "symbol") return Reflect.get(target, field);
      throw notOffered(`${field} from "${name}"`);
    },
  });
}
