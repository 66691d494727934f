import { inMebibytes, overLimit } from './limits';

/** For a format that cannot be read as a stream. */
export async function collectBytes(
  chunks: AsyncIterable<Uint8Array>,
  limit: number,
): Promise<Buffer> {
  const parts = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > limit) {
      throw overLimit(`is larger than ${inMebibytes(limit)} in this format`);
    }
    parts.push(Buffer.from(chunk));
  }
  return Buffer.concat(parts);
}
