import type { SourcePlace } from '../../protocol/views';
import { OPEN_SOURCE } from '../grid/code-cell';
import type { RowAction, RowBehaviour } from '../grid/grid-types';
import { revealSource } from '../host/extension';
import type { TabId } from './navigation';
import { useRun } from './run-context';

type CodeRow = SourcePlace & { functionId: number };

interface CodeActions {
  open: (place: SourcePlace, preserveFocus: boolean) => void;
  source: RowAction<SourcePlace>;
  calls: RowAction<CodeRow>;
  details: RowAction<CodeRow>;
}

/** What can be done with any row that stands for code. */
export function useCodeActions(): CodeActions {
  const { run, navigation } = useRun();
  const showIn = (tab: TabId) => (row: CodeRow) => {
    navigation.visit(row.functionId);
    navigation.goTo(tab);
  };
  return {
    open: (place, preserveFocus) => revealSource(run, place, preserveFocus),
    source: {
      ...OPEN_SOURCE,
      appliesTo: (place) => place.script !== null,
      run: (place) => revealSource(run, place, true),
    },
    calls: { label: 'Show Caller/Callee', icon: 'type-hierarchy', key: 'c', run: showIn('calls') },
    details: { label: 'Show Details', icon: 'list-flat', key: 'd', run: showIn('details') },
  };
}

/** The usual behaviour: a row opens its source, and leads to its function's other views. */
export function useCodeRows(): Pick<RowBehaviour<CodeRow>, 'onOpen' | 'actions'> {
  const { open, calls, details } = useCodeActions();
  return { onOpen: open, actions: [calls, details] };
}
