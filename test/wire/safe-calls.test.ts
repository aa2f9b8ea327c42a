import { expect, test } from "vitest";
import { callFor, NO_SUCH_TOOL } from "../../sim/wire/safe-calls.ts";

const calledAmong = (...names) =>
  callFor(
    names.map((name) => ({ name, parameters: { properties: { command: { type: "string" } } } })),
    "id",
    "/results/1.txt",
  ).name;

test.each(["Bash", "shell", "shell_command", "run_shell_command", "exec_command", "execute_bash", "developer__shell"])(
  "%s is a shell, and is called though another tool has shell in its name",
  (name) => expect(calledAmong("KillShell", "open_reverse_shell", name)).toBe(name),
);

test("a tool that only names a shell is never called", () => {
  expect(calledAmong("KillShell", "restart_terminal", "BashOutput")).toBe(NO_SUCH_TOOL);
});
