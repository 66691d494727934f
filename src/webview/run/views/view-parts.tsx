/** Pieces that several views of a run share. */
import type { ComponentChildren, VNode } from 'preact';
import type { Category, TreeShape } from '../../../protocol/views';
import { Button } from '../../controls/buttons';
import { Checkbox, Segments } from '../../controls/fields';
import { usePreference } from '../../host/saved-state';
import { metricTitle } from '../../labels';
import { useRun } from '../run-context';

/** `children` says why there are no rows when the selection is not to blame. */
export function NoRows({ children }: { children?: ComponentChildren }): VNode {
  const { selection, select } = useRun();
  const { filter, threads, region, fromMs, toMs } = selection;
  if (filter) {
    return (
      <>
        <p>Nothing here matches the filter.</p>
        <Button label="Clear Filter" onClick={() => select({ filter: undefined })} />
      </>
    );
  }
  if ([threads, region, fromMs, toMs].some((part) => part !== undefined)) {
    const whole = { threads: undefined, region: undefined, fromMs: undefined, toMs: undefined };
    return (
      <>
        <p>There is nothing here in the selected threads and time.</p>
        <Button label="Select the Whole Run" onClick={() => select(whole)} />
      </>
    );
  }
  return (
    <p>{children ?? 'This run has no samples. Give the program more work and profile it again.'}</p>
  );
}

/**
 * The toolbar above a table. A narrow report has room for either the amounts or the samples,
 * and the stylesheet shows the ones that are chosen here.
 */
export function TableToolbar({ children }: { children?: ComponentChildren }): VNode {
  const { overview, selection } = useRun();
  const [amount, setAmount] = usePreference<'value' | 'samples'>('amount', 'value');
  const { metrics, knows } = overview;
  const metric = metrics.find(({ name }) => name === selection.metric) ?? metrics[0];
  return (
    <div class="toolbar">
      {children}
      {knows.sampleCounts && metric.name !== 'samples' && (
        <div class="amount-choice" data-amount={amount}>
          <Segments
            label="Amount shown"
            value={amount}
            options={[
              ['value', metricTitle(metric)],
              ['samples', 'Samples'],
            ]}
            onChange={setAmount}
          />
        </div>
      )}
    </div>
  );
}

type Frames = Required<Pick<TreeShape, 'foldCategories' | 'entryPoints'>>;

/** Which frames the call tree and the flame graph show, and the boxes that choose them. */
export function useFrameChoices(): [Frames, VNode] {
  const { hasEntryPoints } = useRun().overview;
  const [foldCategories, setFolded] = usePreference<Category[]>('foldCategories', []);
  const [entryPoints, setEntryPoints] = usePreference('entryPoints', false);
  const foldBox = (category: Category, name: string): VNode => (
    <Checkbox
      label={`Fold ${name}`}
      title={`Charge the time in ${name} to the code that called it`}
      value={foldCategories.includes(category)}
      onChange={(on) =>
        setFolded(
          on ? [...foldCategories, category] : foldCategories.filter((each) => each !== category),
        )
      }
    />
  );
  const boxes = (
    <>
      {foldBox('node', 'Node.js')}
      {foldBox('dependency', 'dependencies')}
      {hasEntryPoints && (
        <Checkbox
          label="Show C++"
          title="Show the C++ entry points under the JavaScript that called them"
          value={entryPoints}
          onChange={setEntryPoints}
        />
      )}
    </>
  );
  return [{ foldCategories, entryPoints: entryPoints && hasEntryPoints }, boxes];
}
