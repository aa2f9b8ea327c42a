import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import { Hash } from "../hash.ts";
import { InputError } from "../input-error.ts";
import { checkVersion } from "../settings/read-values.ts";
import firstText from "./link-dictionary-1.generated.json" with { type: "json" };
import secondText from "./link-dictionary-2.generated.json" with { type: "json" };
import thirdText from "./link-dictionary-3.generated.json" with { type: "json" };

const MAX_UNPACKED_BYTES = 2_000_000;
const CHECK_CHARS = 4;
// Deflate expands about a thousandfold at most, so a bomb is stopped within a megabyte of the limit.
const PIECE_BYTES = 1024;

/**
 * Text that scenarios tend to hold. It makes a link short although the link spells out every setting, and says nothing
 * about what a link means. Every link needs the exact bytes of its version, so a new version only adds a text.
 */
const DICTIONARY_TEXTS = [firstText, secondText, thirdText];
const LINK_VERSION = DICTIONARY_TEXTS.length;
const dictionaryOf = (version: number): Uint8Array => strToU8(DICTIONARY_TEXTS.slice(0, version).join(""));

const checkOf = (body: string): string => new Hash().text(body).hex.slice(0, CHECK_CHARS);
const tooLarge = (): InputError => new InputError("This link holds more than 2 MB when unpacked, which is the limit.");
export const damagedLink = (): InputError =>
  new InputError("This link is damaged: part of it is missing or changed. Ask for it again, and copy all of it.");

/** Any JSON value as text that is safe in an address: the version, the deflated JSON, and a check. */
export function pack(value: unknown): string {
  const bytes = strToU8(JSON.stringify(value));
  if (bytes.length > MAX_UNPACKED_BYTES) throw tooLarge();
  const base64 = btoa(strFromU8(deflateSync(bytes, { level: 9, dictionary: dictionaryOf(LINK_VERSION) }), true));
  const body = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${LINK_VERSION}.${body}${checkOf(body)}`;
}

export function unpack(packed: string): unknown {
  if (packed.length > 2 * MAX_UNPACKED_BYTES) throw tooLarge();
  const [, version, rest = ""] = /^(\d+)\.([\w-]*)$/.exec(packed) ?? [];
  if (Number(version) > LINK_VERSION) checkVersion(Number(version), LINK_VERSION, "link format");
  const body = rest.slice(0, -CHECK_CHARS);
  if (body === "" || rest.slice(-CHECK_CHARS) !== checkOf(body)) throw damagedLink();
  try {
    const bytes = strToU8(atob(body.replaceAll("-", "+").replaceAll("_", "/")), true);
    return JSON.parse(inflate(bytes, dictionaryOf(Number(version))));
  } catch (error) {
    throw error instanceof InputError ? error : damagedLink();
  }
}

function inflate(bytes: Uint8Array, dictionary: Uint8Array): string {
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
