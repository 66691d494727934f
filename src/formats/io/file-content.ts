import { on } from 'node:events';
import { open, type FileHandle, type FileReadResult } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { InputError } from '../../model/input-error';
import { checkUnzippedSize, inMebibytes, LIMITS, overLimit } from '../limits';

const CHUNK_BYTES = 1 << 20;
const HEAD_BYTES = 1 << 16;
/** A file that has unzipped to this much, at this ratio, may well be past the limit. */
const SUSPICIOUS = { bytes: 32 * 2 ** 20, ratio: 100 };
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
  /** Set for the pass that only counts the unzipped bytes. */
  isMeasuring?: boolean;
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
    const stats = await file.stat();
    const { size } = stats;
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
    let isMeasured = events.isMeasuring || !stats.isFile();
    const measureOnce = async (): Promise<void> => {
      if (!isMeasured) {
        isMeasured = true;
        await checkWholeSize(path, events.signal);
      }
    };
    let content = await withHead(layers[0]);
    while (GZIP_SIGNATURE.every((byte, index) => content.head[index] === byte)) {
      if (layers.length > LIMITS.zipLayers) {
        throw new InputError(`${path} is zipped more than ${LIMITS.zipLayers} times; unzip it.`);
      }
      layers.unshift(unzipped(content.chunks, () => bytesRead, measureOnce, events));
      content = await withHead(layers[0]);
    }
    return await use(content, size);
  } finally {
    await Promise.all(layers.map((layer) => layer.return(undefined)));
    await file.close();
  }
}

/**
 * Unzips the file once without keeping anything, only to check its size. A format's reader may keep
 * all that it is given, and could run out of memory before it reached the limit.
 */
function checkWholeSize(path: string, signal?: AbortSignal): Promise<void> {
  const events = { signal, onRead() {}, onCutOffZip() {}, isMeasuring: true };
  return withContent(path, events, ({ chunks }) => finished(Readable.from(chunks).resume()));
}

/**
 * Sized to the file: a large buffer for each of thousands of small files means much garbage
 * collection.
 */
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
    // Avoids an unhandled rejection. A failed read still throws where it is awaited, if it ever is.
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
  onSuspicion: () => Promise<void>,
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
      const zippedBytes = Math.min(gunzip.bytesWritten, fileBytesRead());
      if (bytes > Math.max(SUSPICIOUS.bytes, SUSPICIOUS.ratio * zippedBytes)) {
        await onSuspicion();
      }
      yield chunk;
    }
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? error.code : undefined;
    if (code === 'Z_DATA_ERROR') {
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
