/** Pieces that several views of a run share. */
import type { ComponentChildren, VNode } from 'preact';
import { gapSentence, offersPrecise } from '../../../presentation/shown-figure';
import type { Category, GapFigure, TreeShape } from '../../../protocol/views';
import { LinkButton } from '../../controls/buttons';
import { Checkbox, Segments } from '../../controls/fields';
import { Notice } from '../../controls/notices';
import { send } from '../../host/extension';
import { usePreference } from '../../host/saved-state';
import { metricTitle } from '../../labels';
import { useRun } from '../run-context';

/** Each figure that has no line, with its reason and the next step. */
export function GapNotices({ gaps }: { gaps: GapFigure[] }): VNode {
  const { run } = useRun();
  const lastMended = offersPrecise(run, gaps) && gaps.findLast((gap) => gap.wantsPrecise);
  return (
    <>
      {gaps.map((gap) => (
        <Notice key={gap.name} kind="info">
          {gapSentence(gap)}{' '}
          {gap === lastMended && (
            <LinkButton
              label="Profile again precisely"
              onClick={() => send({ type: 'command', command: 'profilePrecisely' })}
            />
          )}
        </Notice>
      ))}
    </>
  );
}

/**
 * The toolbar above a table. A narrow report has room for either the amounts or the samples,
 * and the stylesheet shows the ones that are chosen here.
 */
export function TableToolbar({ children }: { children?: ComponentChildren }): VNode {
  const { overview, measurement, selection } = useRun();
  const [amount, setAmount] = usePreference<'value' | 'samples'>('amount', 'value');
  const { metrics } = overview;
  const metric = metrics.find(({ name }) => name === selection.metric) ?? metrics[0];
  return (
    <div class="toolbar">
      {children}
      {measurement.knows.sampleCounts && metric.name !== 'samples' && (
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
  const { hasEntryPoints } = useRun().measurement;
  const [foldCategories, setFolded] = usePreference<Category[]>('foldCategories', []);
  const [entryPoints, setEntryPoints] = usePreference('entryPoints', false);
  const foldBox = (category: Category, name: string): VNode => (
    <Checkbox
      label={`Fold ${name}`}
      title={`Charge ${name} to the code that called it`}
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
