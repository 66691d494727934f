import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Progress } from '../model/progress';

const CHUNK_BYTES = 1 << 20;

export interface FileContent {
  head: Uint8Array;
  chunks: AsyncIterable<Uint8Array>;
}

export async function openContent(path: string, progress: Progress): Promise<FileContent> {
  const { size } = await stat(path);
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  async function* reported(): AsyncGenerator<Uint8Array> {
    for await (const chunk of file) {
      progress.signal?.throwIfAborted();
      progress.onProgress?.(`Reading ${basename(path)}`, file.bytesRead / size);
      yield chunk as Buffer;
    }
  }
  const content = await withHead(reported());
  if (content.head[0] !== 0x1f || content.head[1] !== 0x8b) {
    return content;
  }
  return withHead(pipeline(content.chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}));
}

async function withHead(source: AsyncIterable<Uint8Array>): Promise<FileContent> {
  const iterator = source[Symbol.asyncIterator]();
  const first = await iterator.next();
  const head = first.done ? new Uint8Array() : first.value;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, chunks: chunks() };
}
