import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { shareText } from '../../../presentation/figure-text';
import type { Overview } from '../../../protocol/views';
import { Icon } from '../../controls/buttons';
import { handleKey } from '../../controls/keys';
import { useRun, useView } from '../run-context';

type Thread = Overview['threads'][number];

export function ThreadPicker(): VNode {
  const { overview, selection } = useRun();
  const [isOpen, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const close = (): void => {
    setOpen(false);
    button.current?.focus();
  };

  return (
    <div
      class="thread-picker"
      onKeyDown={(event) => handleKey(event, { Escape: close })}
      onFocusOut={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget as Node | null) || setOpen(false)
      }
    >
      <button ref={button} class="dropdown" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {selection.threads
          ? `${selection.threads.length} of ${overview.threads.length} threads`
          : 'All threads'}
        <Icon name="chevron-down" />
      </button>
      {isOpen && <ThreadList />}
    </div>
  );
}

function ThreadList(): VNode {
  const { overview, selection } = useRun();
  const { fromMs, toMs, metric } = selection;
  const figures = useView('threads', {}, { fromMs, toMs, metric }).value?.rows ?? [];
  const shares = new Map(figures.map(({ thread, share }) => [thread, share]));

  return (
    <div class="popup thread-list" role="group" aria-label="Processes and threads" tabIndex={-1}>
      <ThreadChoice label="All threads" level={0} threads={overview.threads} />
      {[...byProcess(overview.threads)].map(([process, threads]) => (
        <div key={process}>
          {process && <ThreadChoice label={process} level={1} threads={threads} />}
          {threads.map((thread) => (
            <ThreadChoice
              key={thread.thread}
              label={thread.name}
              level={process ? 2 : 1}
              threads={[thread]}
              share={shares.get(thread.thread)}
            />
          ))}
        </div>
      ))}
    </div>
  );
}

function byProcess(threads: Thread[]): Map<string, Thread[]> {
  const processes = new Map<string, Thread[]>();
  for (const thread of threads) {
    const label = [thread.process, thread.pid !== null && `pid ${thread.pid}`]
      .filter(Boolean)
      .join(', ');
    processes.set(label, [...(processes.get(label) ?? []), thread]);
  }
  return processes;
}

interface ThreadChoiceProps {
  label: string;
  level: number;
  threads: Thread[];
  share?: number;
}

/** One box for any group of threads. */
function ThreadChoice({ label, level, threads, share }: ThreadChoiceProps): VNode {
  const { overview, selection, select } = useRun();
  const all = overview.threads.map(({ thread }) => thread);
  const own = new Set(threads.map(({ thread }) => thread));
  const selected = new Set(selection.threads ?? all);
  const ownSelected = [...own].filter((thread) => selected.has(thread)).length;
  const checked = ownSelected === own.size;
  const toggle = (): void => {
    const next = all.filter((thread) => (own.has(thread) ? !checked : selected.has(thread)));
    select({ threads: next.length === all.length ? undefined : next });
  };

  return (
    <label class="field" style={{ '--depth': level }}>
      <input
        type="checkbox"
        checked={checked}
        indeterminate={ownSelected > 0 && !checked}
        onChange={toggle}
      />
      <span class="spare">{label}</span>
      {share !== undefined && <span class="muted">{shareText(share)}</span>}
    </label>
  );
}
