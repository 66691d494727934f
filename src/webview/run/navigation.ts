import { useState } from 'preact/hooks';
import { focusView } from '../controls/tabs';
import { usePlace, usePreference } from '../host/saved-state';

export type TabId =
  | 'summary'
  | 'waits'
  | 'functions'
  | 'lines'
  | 'tree'
  | 'calls'
  | 'details'
  | 'flame'
  | 'entryPoints'
  | 'deopts';

const HISTORY_LIMIT = 100;

/** Which view is shown, and which function Caller/Callee and Details are about. */
export interface Navigation {
  tab: TabId;
  setTab: (tab: TabId) => void;
  /** For links inside a view: the keyboard's focus goes along. */
  goTo: (tab: TabId) => void;
  functionId: number | undefined;
  /** `from` is the function on screen if none had been chosen, so that Back returns to it. */
  visit: (functionId: number, from?: number) => void;
  back: (() => void) | undefined;
  forward: (() => void) | undefined;
  /** Whether the call tree should open on its hot path when it is next shown. */
  wantsHotPath: boolean;
  setWantsHotPath: (wanted: boolean) => void;
}

export function useNavigation(): Navigation {
  const [tab, setTab] = usePreference<TabId>('tab', 'summary');
  const [history, setHistory] = usePlace('history', { visited: [] as number[], index: -1 });
  const [wantsHotPath, setWantsHotPath] = useState(false);
  const { visited, index } = history;
  const stepTo = (to: number): (() => void) | undefined =>
    to in visited ? () => setHistory({ visited, index: to }) : undefined;

  return {
    tab,
    setTab,
    goTo: (next) => {
      if (next !== tab) {
        focusView();
        setTab(next);
      }
    },
    functionId: visited[index],
    visit: (functionId, from) => {
      const before = index < 0 && from !== undefined ? [from] : visited.slice(0, index + 1);
      if (before.at(-1) !== functionId) {
        const next = [...before, functionId].slice(-HISTORY_LIMIT);
        setHistory({ visited: next, index: next.length - 1 });
      }
    },
    back: stepTo(index - 1),
    forward: stepTo(index + 1),
    wantsHotPath,
    setWantsHotPath,
  };
}
