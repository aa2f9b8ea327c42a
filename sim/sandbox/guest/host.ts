import type { Services } from "../protocol.ts";

/** Both are handed in by the host, to the function that wraps this folder's modules. */
declare const serve: (request: string) => string;
declare const code: (exports: object, require: (name: string) => object, module: object) => Promise<void>;

export const runCode = code;
/** As they were before the code could change them. */
export const { parse, stringify } = JSON;

export function host<Name extends keyof Services>(
  ...request: [Name, ...Parameters<Services[Name]>]
): ReturnType<Services[Name]> {
  const reply = parse(serve(stringify(request)));
  if (reply.error) throw new Error(reply.error);
  return reply.value;
}

/** Adds a field that is worked out when it is first read. */
export function lazy<Target extends object>(target: Target, name: string, make: () => unknown): Target {
  const keep = (value: unknown): unknown => {
    Object.defineProperty(target, name, { value, writable: true });
    return value;
  };
  return Object.defineProperty(target, name, {
    enumerable: true,
    configurable: true,
    get: () => keep(make()),
    set: keep,
  });
}

/** Stands in for every method that `offered` lacks. Awaiting it or printing it must not look like calling one. */
function withFallback<Offered extends object>(offered: Offered, call: (method: string) => void): Offered {
  const get = (target: Offered, key: string | symbol): unknown =>
    key in target || typeof key === "symbol" || key === "then" || key === "toJSON"
      ? Reflect.get(target, key)
      : () => call(key);
  return new Proxy(offered, { get });
}

export const withNoOps = <Offered extends object>(offered: Offered): Offered => withFallback(offered, () => {});

/** Calling a method that the object lacks says which, where the engine would say only "not a function". */
export function namingGaps<Offered extends object>(name: string, offered: Offered): Offered {
  return withFallback(offered, (method) => {
    throw new TypeError(`${name}.${method} is not simulated. What is: ${Object.keys(offered).join(", ")}.`);
  });
}
