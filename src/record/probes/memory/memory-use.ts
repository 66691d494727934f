import type { MemoryUse } from '../../../model/profile';
import type { Connection } from '../../session/connection';
import { runInThread } from '../../session/run-in-thread';

type Use = Omit<MemoryUse, 'time'>;

/**
 * Sends its messages before it returns. A worker is not made to run code, which could swallow its
 * `terminate()`, so its external memory is known only where V8 tells it: from Node 24 on.
 */
export async function readMemoryUse(connection: Connection, isMainThread: boolean): Promise<Use> {
  const [heap, answer] = await Promise.all([
    connection.post('Runtime.getHeapUsage'),
    isMainThread ? runInThread(connection, 'process.memoryUsage()') : undefined,
  ]);
  const { external, rss } = (answer ?? {}) as Record<string, unknown>;
  return {
    heapUsed: heap.usedSize,
    external: typeof external === 'number' ? external : heap.backingStorageSize,
    rss: typeof rss === 'number' ? rss : undefined,
  };
}
