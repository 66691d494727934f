import type { VNode } from 'preact';
import { changeText, differenceText, verdictText } from '../../presentation/figure-text';
import { differenceStep } from '../../presentation/heat-steps';
import { intervalText, tendencyOf, verdictWord } from '../../presentation/verdict-text';
import type { ComparisonAnswer, ComparisonFlameBox, Metric } from '../../protocol/views';
import { Answered, Placeholder } from '../controls/notices';
import type { BoxStyle } from '../flame/draw-flame';
import { FlameGraph } from '../flame/flame-graph';
import { OPEN_SOURCE, Swatch } from '../grid/code-cell';
import { askComparison } from '../host/extension';
import { usePlace } from '../host/saved-state';
import { useAnswer } from '../host/use-answer';
import { capitalised, placeText, type LegendEntry } from '../labels';
import { revealComparedPlace, useComparison } from './comparison-context';

function legendOf(metric: Metric): LegendEntry[] {
  return [
    { label: `+ ${verdictText('slower', metric)} or new`, colour: '--vscode-heatline-slower3' },
    { label: `− ${verdictText('faster', metric)} or gone`, colour: '--vscode-heatline-faster3' },
    { label: 'same or inconclusive', colour: '--flame-same' },
  ];
}

export function ComparisonFlame({ metric }: { metric: Metric }): VNode {
  const { comparison, options, revision } = useComparison();
  const [zoom, setZoom] = usePlace<string | undefined>('flame.zoom', undefined);
  const answer = useAnswer([zoom, options, revision], () =>
    askComparison('flame', options, { zoom }),
  );
  const open = ({ side, place }: ComparisonFlameBox): void =>
    revealComparedPlace(comparison, side, place, true);

  return (
    <>
      <div class="toolbar">
        <ul class="legend" title="A box is as wide as the mean of its two totals">
          {legendOf(metric).map((entry) => (
            <li key={entry.label}>
              <Swatch entry={entry} />
              {entry.label}
            </li>
          ))}
        </ul>
      </div>
      <Answered answer={answer}>
        {({ summary, boxes }) =>
          boxes.length === 0 ? (
            <Placeholder>
              No call stack is left to show. Clear the filter, if there is one.
            </Placeholder>
          ) : (
            <FlameGraph
              label="Differential flame graph"
              boxes={boxes}
              zoom={zoom}
              onZoom={setZoom}
              styleOf={styler({ summary, boxes })}
              describe={(box) => ({
                place: placeText(box.place),
                facts: [
                  [capitalised(verdictWord(box, summary)), changeText(box, summary)],
                  ['Interval', intervalText(box, summary)],
                ],
              })}
              onOpen={open}
              actions={[
                { ...OPEN_SOURCE, appliesTo: ({ place }) => place.script !== null, run: open },
              ]}
            />
          )
        }
      </Answered>
    </>
  );
}

function styler({
  summary,
  boxes,
}: ComparisonAnswer<'flame'>): (box: ComparisonFlameBox) => BoxStyle {
  const largest = boxes.reduce((most, box) => Math.max(most, Math.abs(box.difference)), 0);
  return (box) => {
    const tendency = tendencyOf(box);
    if (tendency === 'same') {
      return { fill: '--flame-same', text: '--text', label: box.name };
    }
    return {
      fill: `--vscode-heatline-${tendency}${differenceStep(box.difference, largest)}`,
      text: '--vscode-heatline-heatForeground',
      label: `${differenceText(box, summary)} ${box.name}`,
    };
  };
}
