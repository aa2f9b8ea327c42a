/** A mistake in what the user gave us. Its message is shown as it stands, so it names the cause. */
export class InputError extends Error {
  override name = "InputError";
}

/** Puts a field's name before whatever is wrong with it. */
export async function within<Result>(
  field: string,
  check: () => Result | Promise<Result>,
  joint = ": ",
): Promise<Result> {
  try {
    return await check();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${field}${joint}${error.message}`) : error;
  }
}

export function refuse(message: string): never {
  throw new InputError(message);
}
