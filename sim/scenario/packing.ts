import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import { Hash } from "../hash.ts";
import { InputError } from "../input-error.ts";
import { checkVersion } from "../settings/read-values.ts";
import dictionaryText from "./link-dictionary-1.generated.json" with { type: "json" };

const LINK_VERSION = 1;
const MAX_UNPACKED_BYTES = 2_000_000;
const CHECK_CHARS = 4;
// Deflate expands about a thousandfold at most, so a bomb is stopped within a megabyte of the limit.
const PIECE_BYTES = 1024;

/**
 * Text that scenarios tend to hold. It makes a link short although the link spells out every setting, and says nothing
 * about what a link means. Every link of this version needs these exact bytes: a new dictionary is a new version.
 */
const dictionary = strToU8(dictionaryText);

const checkOf = (body: string): string => new Hash().text(body).hex.slice(0, CHECK_CHARS);
const tooLarge = (): InputError => new InputError("This link holds more than 2 MB when unpacked, which is the limit.");

/** Any JSON value as text that is safe in an address: the version, a check, and the deflated JSON. */
export function pack(value: unknown): string {
  const bytes = strToU8(JSON.stringify(value));
  if (bytes.length > MAX_UNPACKED_BYTES) throw tooLarge();
  const base64 = btoa(strFromU8(deflateSync(bytes, { level: 9, dictionary }), true));
  const body = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  // The check comes last so that a link never ends in "-" or "_", which chat programs leave out of it.
  return `${LINK_VERSION}.${body}${checkOf(body)}`;
}

export function unpack(packed: string): unknown {
  if (packed.length > 2 * MAX_UNPACKED_BYTES) throw tooLarge();
  const [, version, rest = ""] = /^(\d+)\.([\w-]*)$/.exec(packed) ?? [];
  if (version !== undefined) checkVersion(Number(version), LINK_VERSION, "link format");
  const body = rest.slice(0, -CHECK_CHARS);
  const damaged = new InputError(
    "This link is damaged: part of it is missing or changed. Ask for it again, and copy all of it.",
  );
  if (body === "" || rest.slice(-CHECK_CHARS) !== checkOf(body)) throw damaged;
  try {
    return JSON.parse(inflate(strToU8(atob(body.replaceAll("-", "+").replaceAll("_", "/")), true)));
  } catch (error) {
    throw error instanceof InputError ? error : damaged;
  }
}

function inflate(bytes: Uint8Array): string {
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;
  const inflater = new Inflate({ dictionary }, (piece, final) => {
    size += piece.length;
    if (size > MAX_UNPACKED_BYTES) throw tooLarge();
    text += decoder.decode(piece, { stream: !final });
  });
  for (let from = 0; from < bytes.length; from += PIECE_BYTES) {
    inflater.push(bytes.subarray(from, from + PIECE_BYTES), from + PIECE_BYTES >= bytes.length);
  }
  return text;
}
