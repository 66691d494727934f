import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { counted, shareText } from '../../../presentation/figure-text';
import type { TreePage, TreeRow, TreeShape } from '../../../protocol/views';
import { Icon, IconButton } from '../../controls/buttons';
import { PercentField, Segments } from '../../controls/fields';
import { Answered, Notes } from '../../controls/notices';
import { useUnfolded } from '../../controls/use-unfolded';
import { CodeName, codeText } from '../../grid/code-cell';
import { Grid } from '../../grid/grid';
import type { GridColumn, RowAction } from '../../grid/grid-types';
import type { Jump } from '../../grid/use-grid-position';
import { askRun } from '../../host/extension';
import { usePlace, usePreference } from '../../host/saved-state';
import { categoryLegend } from '../../labels';
import { figureColumns } from '../figure-columns';
import { useCodeActions } from '../row-actions';
import { usePagedView, useRun } from '../run-context';
import { NoRows } from './no-rows';
import { TableToolbar, useFrameChoices } from './view-parts';

export function CallTreeView(): VNode {
  const { defaults, selection, navigation } = useRun();
  const [chosenDirection, setDirection] = usePreference<TreeShape['direction']>(
    'tree.direction',
    'top-down',
  );
  const direction = navigation.wantsHotPath ? 'top-down' : chosenDirection;
  const [trimPercent, setTrim] = usePreference('tree.trim', defaults.trimPercent);
  const [foldPercent, setFold] = usePreference('tree.fold', defaults.foldPercent);
  const [frames, frameChoices] = useFrameChoices();
  const [showsOptions, toggleOptions] = useUnfolded('tree.options');
  const shape = { direction, trimPercent, foldPercent, ...frames };
  const expansion = useExpansion(shape);
  const order = [shape, selection];
  const { answer, rows } = usePagedView('tree', { ...shape, expanded: expansion.expanded }, order);
  const { open, calls, details } = useCodeActions();

  useLayoutEffect(() => {
    // A tree that was never touched would otherwise start as a few closed rows.
    if (navigation.wantsHotPath || (!expansion.isTouched && direction === 'top-down')) {
      setDirection('top-down');
      navigation.setWantsHotPath(false);
      expansion.expandHotPath();
    }
  }, []);

  const hotPathFromRow: RowAction<TreeRow> = {
    label: 'Expand Hot Path from Here',
    icon: 'flame',
    key: 'h',
    appliesTo: (row) => row.hasChildren,
    run: (row) => expansion.expandHotPath(row.key),
  };

  return (
    <>
      <TableToolbar>
        <Segments
          label="Direction"
          value={direction}
          options={[
            ['top-down', 'Top-down'],
            ['bottom-up', 'Bottom-up'],
          ]}
          onChange={setDirection}
        />
        <IconButton
          label="Expand Hot Path"
          icon="flame"
          onClick={() => expansion.expandHotPath()}
        />
        <IconButton label="Collapse All" icon="collapse-all" onClick={expansion.collapseAll} />
        <IconButton
          label="Trim and Fold"
          icon="settings"
          expanded={showsOptions}
          onClick={toggleOptions}
        />
      </TableToolbar>
      {showsOptions && (
        <div class="toolbar">
          <PercentField
            label="Trim"
            title="Hide calls under this share of the run"
            max={100}
            value={trimPercent}
            onChange={setTrim}
          />
          <PercentField
            label="Fold"
            title="Merge a chain of calls whose totals differ by less than this"
            max={100}
            value={foldPercent}
            onChange={setFold}
          />
          {frameChoices}
        </div>
      )}
      <Answered answer={{ ...answer, pending: answer.pending || expansion.pending }}>
        {({ basis, hidden }) => (
          <>
            <Grid
              id={`tree-${direction}`}
              label="Call tree"
              order={order}
              jump={expansion.jump}
              rows={rows}
              columns={[
                callColumn(expansion.hotPath),
                ...figureColumns<TreeRow>('total', basis, (row) => row.total),
                ...figureColumns<TreeRow>('self', basis, (row) => row.self),
              ]}
              tree={{
                nestingOf: (row) => ({
                  depth: row.depth,
                  expanded: row.hasChildren ? row.expanded : undefined,
                  parentIndex: row.parentRow,
                }),
                toggle: expansion.toggle,
              }}
              onOpen={open}
              actions={[hotPathFromRow, calls, details]}
              empty={
                hidden.trimmedNodes > 0 ? (
                  'Every call is trimmed. Lower Trim to see them.'
                ) : (
                  <NoRows />
                )
              }
            />
            <Notes notes={[...hiddenNotes(hidden, shape), ...basis.notes]} />
          </>
        )}
      </Answered>
    </>
  );
}

interface Expansion {
  expanded: string[];
  /** The keys of the path that was last expanded. */
  hotPath: string[];
  isTouched: boolean;
  pending: boolean;
  jump: Jump | undefined;
  toggle: (row: TreeRow) => void;
  collapseAll: () => void;
  expandHotPath: (from?: string) => void;
}

function useExpansion(shape: TreeShape): Expansion {
  const { selection } = useRun();
  const untouched = { expanded: [] as string[], hotPath: [] as string[] };
  const [state, save] = usePlace(`tree-${shape.direction}.expansion`, untouched);
  const [jump, setJump] = useState<Jump>();
  const [pending, setPending] = useState(false);
  const { expanded } = state;

  const expandHotPath = async (from?: string): Promise<void> => {
    const { keys, rowIndex } = await askRun('hotPath', selection, { ...shape, expanded, from });
    save({ expanded: [...new Set([...expanded, ...keys])], hotPath: keys });
    setJump({ index: rowIndex });
  };
  return {
    ...state,
    isTouched: state !== untouched,
    pending,
    jump,
    toggle: (row) => {
      const others = expanded.filter((key) => key !== row.key);
      save({ ...state, expanded: row.expanded ? others : [...others, row.key] });
    },
    collapseAll: () => save({ expanded: [], hotPath: [] }),
    expandHotPath: (from) => {
      setPending(true);
      // The tree itself shows the reason when the engine cannot make one.
      void Promise.allSettled([expandHotPath(from)]).then(() => setPending(false));
    },
  };
}

function callColumn(hotPath: string[]): GridColumn<TreeRow> {
  const hotKeys = new Set(hotPath);
  const text = (row: TreeRow): string => [codeText(row), ...row.folded].join(' › ');
  return {
    title: 'Function',
    class: 'main',
    text,
    tooltip: text,
    render: (row) => (
      <CodeName code={row}>
        {row.folded.length > 0 && (
          <span class="folded">
            › {row.folded.length > 1 && <span class="badge">+{row.folded.length - 1}</span>}{' '}
            {row.folded.at(-1)}
          </span>
        )}
        {hotKeys.has(row.key) && <Icon name="flame" />}
      </CodeName>
    ),
  };
}

function hiddenNotes(hidden: TreePage['hidden'], shape: TreeShape): string[] {
  const { trimmedNodes, trimmedShare, foldedNodes } = hidden;
  const folded = (shape.foldCategories ?? []).map((category) => categoryLegend(category).label);
  const parts = [
    trimmedNodes > 0 &&
      `Trimmed: ${counted(trimmedNodes, 'call')} under ${shape.trimPercent}%, ` +
        `${shareText(trimmedShare)} of the run in all.`,
    foldedNodes > 0 && `Folded: ${counted(foldedNodes, 'call')}.`,
    folded.length > 0 && `Charged to callers: ${folded.join(', ')}.`,
  ].filter(Boolean);
  return parts.length > 0 ? [parts.join(' ')] : [];
}
