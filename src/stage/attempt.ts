import { InputError } from "../../sim/input-error.ts";

/** What `read` gives, or the message of the mistake that it finds. */
export function attempt<Value>(
  read: () => Value,
): { value: Value; mistake?: never } | { value?: never; mistake: string } {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof InputError) return { mistake: error.message };
    throw error;
  }
}
