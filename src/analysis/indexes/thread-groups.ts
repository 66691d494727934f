import { evaluate, testsIn } from '../filter/evaluate-filter';
import type { Filter } from '../filter/parse-filter';
import type { ProfileIndex } from './profile-index';
import type { SampleSpan } from '../slice/sample-spans';

/** Threads that a filter cannot tell apart. */
export interface ThreadGroup {
  /** The names of one of the threads. The filter gives the same answer for the others. */
  names: string[];
  spans: SampleSpan[];
}

/**
 * Drops the threads that the filter rules out whatever the row, and groups the others.
 * Only a filter such as `thread = main or name = parse` leaves more than one group.
 */
export function groupThreads(
  index: ProfileIndex,
  spans: SampleSpan[],
  filter: Filter | null,
): ThreadGroup[] {
  const threadTests = filter ? testsIn(filter).filter(({ field }) => field === 'thread') : [];
  if (!filter || threadTests.length === 0) {
    return [{ names: [], spans }];
  }
  const groups = new Map<string, ThreadGroup>();
  for (const span of spans) {
    const { name, process = name, pid = name } = index.profile.threads[span.thread];
    const thread = [name, process, String(pid), index.threadLabel(span.thread)];
    if (evaluate(filter, { thread }) !== false) {
      const key = threadTests.map((test) => evaluate(test, { thread })).join();
      const group = groups.get(key) ?? { names: thread, spans: [] };
      group.spans.push(span);
      groups.set(key, group);
    }
  }
  return [...groups.values()];
}
