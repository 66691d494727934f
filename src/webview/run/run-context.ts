import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ReportDefaults } from '../../protocol/report';
import type { RunRef } from '../../protocol/runs';
import type {
  MeasurementFacts,
  Overview,
  Selection,
  ViewAnswer,
  ViewName,
  ViewQuery,
} from '../../protocol/views';
import { usePagedRows, type Paged } from '../grid/rows';
import { askRun } from '../host/extension';
import { useAnswer, type Answer } from '../host/use-answer';
import type { Navigation } from './navigation';

export interface RunSubject {
  run: RunRef;
  selection: Selection;
  /** Changes the given parts of the selection, here and in the editor. */
  select: (part: Selection) => void;
  revision: number;
  defaults: ReportDefaults;
}

export interface OpenRun extends RunSubject {
  overview: Overview;
  /** The one that the selected metric belongs to. */
  measurement: MeasurementFacts;
  navigation: Navigation;
}

export const RunContext = createContext<OpenRun | undefined>(undefined);

export function useRun(): OpenRun {
  return useContext(RunContext) as OpenRun;
}

/** A view of the report's selection, unless `selection` names another. */
export function useView<Name extends ViewName>(
  name: Name,
  query: ViewQuery<Name>,
  selection?: Selection,
): Answer<ViewAnswer<Name>> {
  const run = useRun();
  const selected = selection ?? run.selection;
  return useAnswer([name, query, selected, run.revision], () => askRun(name, selected, query));
}

export function usePagedView<Name extends 'lines' | 'groups' | 'tree' | 'deopts' | 'waits'>(
  name: Name,
  query: ViewQuery<Name>,
  order?: unknown,
): Paged<ViewAnswer<Name>> {
  const { selection, revision } = useRun();
  return usePagedRows(
    [query, selection, revision],
    (offset, limit) => askRun(name, selection, { ...query, offset, limit }),
    order,
  );
}
