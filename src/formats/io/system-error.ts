import { getSystemErrorMap } from 'node:util';

/** Such as `no such file or directory`; nothing for an error that no system call gave. */
export function describeSystemError(error: unknown): string | undefined {
  if (error instanceof Error && 'syscall' in error && 'errno' in error) {
    return getSystemErrorMap().get(Number(error.errno))?.[1] ?? error.message;
  }
  return undefined;
}
