import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { subjectKey, type ReportDefaults, type ToReport } from '../protocol/report';
import type { Shown } from '../protocol/runs';
import { ComparisonReport } from './comparison/comparison-report';
import { Button } from './controls/buttons';
import { Message, Placeholder } from './controls/notices';
import { listen, send, sendSelection } from './host/extension';
import { savedShown, saveShown } from './host/saved-state';
import { RunReport } from './run/run-report';

type Page =
  | { stage: 'opening' }
  | { stage: 'failed'; message: string }
  | {
      stage: 'open';
      shown: Shown;
      defaults: ReportDefaults;
      /** Counts the times that the same files may have given new figures. */
      revision: number;
      /** Each new object is one request to show that function. */
      wanted?: { functionId: number };
    };

function nextPage(page: Page, message: ToReport): Page {
  switch (message.type) {
    case 'opening':
      return { stage: 'opening' };
    case 'failed':
      return { stage: 'failed', message: message.message };
    case 'show': {
      const { shown, defaults } = message;
      const earlier = page.stage === 'open' ? page : undefined;
      return { ...earlier, stage: 'open', shown, defaults, revision: (earlier?.revision ?? 0) + 1 };
    }
    case 'showFunction':
      return page.stage === 'open' ? { ...page, wanted: message } : page;
    default:
      return page;
  }
}

export function App(): VNode {
  const [page, setPage] = useState<Page>({ stage: 'opening' });

  useLayoutEffect(() => {
    const stopListening = listen((message) => {
      if ('shown' in message) {
        saveShown(message.shown);
      }
      setPage((current) => nextPage(current, message));
    });
    send({ type: 'ready', restored: savedShown() });
    return stopListening;
  }, []);

  if (page.stage === 'opening') {
    return (
      <div class="answered" aria-busy>
        <Placeholder>Reading the profile…</Placeholder>
      </div>
    );
  }
  if (page.stage === 'failed') {
    return (
      <Placeholder>
        <Message>{page.message}</Message>
        <Button label="Try Again" primary onClick={() => send({ type: 'retry' })} />
      </Placeholder>
    );
  }

  const { shown, defaults, revision, wanted } = page;
  const change = (changed: Shown): void => {
    saveShown(changed);
    setPage((current) => (current.stage === 'open' ? { ...current, shown: changed } : current));
    sendSelection(changed);
  };
  return shown.kind === 'run' ? (
    <RunReport
      key={subjectKey(shown)}
      {...{ run: shown.run, selection: shown.selection, defaults, revision, wanted }}
      select={(part) => change({ ...shown, selection: { ...shown.selection, ...part } })}
    />
  ) : (
    <ComparisonReport
      key={subjectKey(shown)}
      {...{ comparison: shown.comparison, options: shown.options, revision }}
      choose={(part) => change({ ...shown, options: { ...shown.options, ...part } })}
    />
  );
}
