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

/** Any method that `offered` lacks does nothing. */
export function withNoOps<Offered extends object>(offered: Offered): Offered {
  const get = (target: Offered, name: string | symbol): unknown =>
    name in target || name === "then" || name === "toJSON" ? Reflect.get(target, name) : () => undefined;
  return new Proxy(offered, { get });
}

/** Calling a method that the object lacks says which, where the engine would say only "not a function". */
export function namingGaps<Offered extends object>(name: string, offered: Offered): Offered {
  return new Proxy(offered, {
    get(target, key) {
      if (key in target || typeof key === "symbol" || key === "then" || key === "toJSON")
        return Reflect.get(target, key);
      return () => {
        throw new TypeError(`${name}.${key} is not simulated. What is: ${Object.keys(target).join(", ")}.`);
      };
    },
  });
}
