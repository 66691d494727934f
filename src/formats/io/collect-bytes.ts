import type { FormatInput } from '../format';
import { inMebibytes, overLimit } from '../limits';

/** For a format that cannot be read as a stream. */
export async function collectBytes(
  { chunks, fileBytes = 0 }: FormatInput,
  limit: number,
): Promise<Buffer> {
  const check = (bytes: number): void => {
    if (bytes > limit) {
      throw overLimit(`is larger than ${inMebibytes(limit)} in this format`);
    }
  };
  check(fileBytes);
  const parts = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    check(bytes);
    parts.push(Buffer.from(chunk));
  }
  return Buffer.concat(parts);
}
