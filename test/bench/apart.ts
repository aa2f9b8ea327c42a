/** A command as a shell's child. Started from here, it would count this process's peak memory as its own. */
export const apart = (program: string, args: string[]): [string, string[]] => [
  "sh",
  ["-c", '"$@"; exit $?', "sh", program, ...args],
];
