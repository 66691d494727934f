/** The failures that some code treats in a way of their own. It never reads their messages. */
export const ERROR_CODES = [
  /** The program's Node is missing, or too old for the program. */
  'unusable-node',
  /** The chosen collector cannot run here, and another may. */
  'unusable-collector',
  'no-vtune',
  'cannot-write',
  /** The recording can be read only once it is saved. */
  'not-live',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

export class CodedError extends Error {
  constructor(
    message: string,
    readonly code?: ErrorCode,
  ) {
    super(message);
  }
}

/** The code of an error, or of the plain object that carried it from another process. */
export function codeOf(error: unknown): ErrorCode | undefined {
  const code = typeof error === 'object' && error !== null && 'code' in error && error.code;
  return ERROR_CODES.find((known) => known === code);
}
