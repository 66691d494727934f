import type { VNode } from 'preact';
import { changeText, differenceText } from '../../protocol/figure-text';
import { differenceStep } from '../../protocol/heat-steps';
import type { ComparisonAnswer, ComparisonFlameBox } from '../../protocol/views';
import { Answered, Placeholder } from '../controls/notices';
import type { BoxStyle } from '../flame/draw-flame';
import { FlameGraph } from '../flame/flame-graph';
import { OPEN_SOURCE, Swatch } from '../grid/code-cell';
import { askComparison } from '../host/extension';
import { usePlace } from '../host/saved-state';
import { useAnswer } from '../host/use-answer';
import { capitalised, placeText } from '../labels';
import { revealComparedPlace, useComparison } from './comparison-context';
import { noiseText, TENDENCY } from './verdicts';

const LEGEND = [
  { label: '+ slower or new', colour: '--vscode-heatline-slower3' },
  { label: '− faster or gone', colour: '--vscode-heatline-faster3' },
  { label: 'same', colour: '--flame-same' },
];

export function ComparisonFlame(): VNode {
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
        <ul class="legend">
          {LEGEND.map((slice) => (
            <li key={slice.label}>
              <Swatch slice={slice} />
              {slice.label}
            </li>
          ))}
          <li>Width: the mean of both totals</li>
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
                  [capitalised(box.verdict), changeText(box, summary)],
                  ['Noise', noiseText(box, summary)],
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
    const tendency = TENDENCY[box.verdict];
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
