/** The `--pi` flag of every command that starts Pi. Read it with `piFrom`. */
export const PI_OPTION = {
  pi: { value: "PATH", help: "the Pi to start (default: pi on the PATH)" },
} as const;
