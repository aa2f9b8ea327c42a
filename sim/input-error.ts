/** A mistake in what the user gave us. Its message is shown as it stands, so it names the cause. */
export class InputError extends Error {
  override name = "InputError";
}
