import { on } from 'node:events';
import { open, type FileHandle, type FileReadResult } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError } from '../model/input-error';
import { checkUnzippedSize, inMebibytes, LIMITS, overLimit } from './limits';

export const CHUNK_BYTES = 1 << 20;
const HEAD_BYTES = 1 << 16;
const GZIP_SIGNATURE = [0x1f, 0x8b];

export interface FileContent {
  /** The first bytes, which `chunks` gives too. */
  head: Uint8Array;
  chunks: AsyncIterable<Uint8Array>;
}

export interface ContentEvents {
  signal?: AbortSignal;
  onRead(fraction: number): void;
  onCutOffZip(): void;
}

/** Gives `use` the file's content, unzipped, and closes the file afterwards. */
export async function withContent<T>(
  path: string,
  events: ContentEvents,
  use: (content: FileContent, fileBytes: number) => Promise<T>,
): Promise<T> {
  const file = await open(path);
  const layers: AsyncGenerator<Uint8Array>[] = [];
  try {
    const { size } = await file.stat();
    checkFileSize(size);
    let bytesRead = 0;
    layers.push(
      chunksOf(file, chunkBytesFor(size), (bytes) => {
        events.signal?.throwIfAborted();
        bytesRead += bytes;
        // A pipe has no size to check beforehand.
        checkFileSize(bytesRead);
        events.onRead(Math.min(1, bytesRead / size));
      }),
    );
    let content = await withHead(layers[0]);
    while (GZIP_SIGNATURE.every((byte, index) => content.head[index] === byte)) {
      if (layers.length > LIMITS.zipLayers) {
        throw new InputError(`${path} is zipped more than ${LIMITS.zipLayers} times; unzip it.`);
      }
      layers.unshift(unzipped(content.chunks, () => bytesRead, events));
      content = await withHead(layers[0]);
    }
    return await use(content, size);
  } finally {
    await Promise.all(layers.map((layer) => layer.return(undefined)));
    await file.close();
  }
}

/** A folder can hold thousands of small files, whose large buffers would keep the collector busy. */
function chunkBytesFor(fileBytes: number): number {
  return Math.min(Math.max(fileBytes, HEAD_BYTES), CHUNK_BYTES);
}

function checkFileSize(bytes: number): void {
  if (bytes > LIMITS.fileBytes) {
    throw overLimit(`is larger than ${inMebibytes(LIMITS.fileBytes)}`);
  }
}

/** Two buffers take turns: the next chunk is read into one while the other is being parsed. */
async function* chunksOf(
  file: FileHandle,
  chunkBytes: number,
  onChunk: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  const buffers = [Buffer.allocUnsafe(chunkBytes), Buffer.allocUnsafe(chunkBytes)];
  const readAhead = (): Promise<FileReadResult<Buffer>> => {
    const reading = file.read(buffers.reverse()[0], 0, chunkBytes, null);
    // Its failure is thrown where it is awaited, which may be later or never.
    reading.catch(() => {});
    return reading;
  };
  for (let reading = readAhead(); ;) {
    const { buffer, bytesRead } = await reading;
    if (bytesRead === 0) {
      return;
    }
    onChunk(bytesRead);
    reading = readAhead();
    yield buffer.subarray(0, bytesRead);
  }
}

async function* unzipped(
  zipped: AsyncIterable<Uint8Array>,
  fileBytesRead: () => number,
  events: ContentEvents,
): AsyncGenerator<Uint8Array> {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  // Unlike the stream's own iterator, this one gives all data before the error that ends it.
  const output = on(gunzip, 'data', { close: ['end'], highWaterMark: 2 });
  pipeline(copiesOf(zipped), gunzip, () => {});
  let bytes = 0;
  try {
    for await (const [chunk] of output as AsyncIterable<[Buffer]>) {
      events.signal?.throwIfAborted();
      bytes += chunk.length;
      checkUnzippedSize(bytes, fileBytesRead());
      yield chunk;
    }
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? error.code : undefined;
    if (code === 'Z_DATA_ERROR' || (code === 'Z_BUF_ERROR' && bytes === 0)) {
      throw new InputError('The gzip data is damaged; copy the file again.');
    }
    if (code !== 'Z_BUF_ERROR') {
      throw error;
    }
    events.onCutOffZip();
  } finally {
    gunzip.destroy();
  }
}

async function* copiesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    yield Buffer.from(chunk);
  }
}

async function withHead(source: AsyncGenerator<Uint8Array>): Promise<FileContent> {
  const first: Uint8Array[] = [];
  let bytes = 0;
  while (bytes < HEAD_BYTES) {
    const next = await source.next();
    if (next.done) {
      break;
    }
    first.push(Buffer.from(next.value));
    bytes += next.value.length;
  }
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield* first;
    yield* source;
  }
  return { head: Buffer.concat(first, Math.min(bytes, HEAD_BYTES)), chunks: chunks() };
}
