import type { VNode } from 'preact';
import { shareText, versionText } from '../../../presentation/figure-text';
import type { FlameBox, Overview } from '../../../protocol/views';
import { Answered, Notes, Placeholder } from '../../controls/notices';
import type { BoxStyle } from '../../flame/draw-flame';
import { FlameGraph } from '../../flame/flame-graph';
import { BOX_HEIGHT } from '../../flame/flame-layout';
import { usePlace } from '../../host/saved-state';
import { placeText } from '../../labels';
import { figureTooltip } from '../figure-columns';
import { useCodeActions } from '../row-actions';
import { useRun, useView } from '../run-context';
import { NoRows } from './no-rows';
import { useFrameChoices } from './view-parts';

export function FlameView(): VNode {
  const { overview } = useRun();
  const [zoom, setZoom] = usePlace<string | undefined>('flame.zoom', undefined);
  const [search, setSearch] = usePlace('flame.search', '');
  const [frames, frameChoices] = useFrameChoices();
  // A deep graph has tens of thousands of boxes, so they are asked for a screenful at a time.
  const screenful = Math.ceil(window.innerHeight / BOX_HEIGHT);
  const [screens, setScreens] = usePlace('flame.screens', 1);
  const rows = screens * screenful;
  const answer = useView('flame', { ...frames, zoom, rows, search: search || undefined });
  const matchedShare = answer.value?.matchedShare ?? null;
  const { source, calls, details } = useCodeActions();

  return (
    <>
      <div class="toolbar">
        <div class="search-box">
          <input
            class="input"
            type="text"
            aria-label="Search the flame graph"
            placeholder="Search"
            spellcheck={false}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <span class="muted" role="status">
            {matchedShare !== null && `${shareText(matchedShare)} matches`}
          </span>
        </div>
        {frameChoices}
      </div>
      <Answered answer={answer}>
        {({ basis, boxes }) => (
          <>
            {boxes.length === 0 ? (
              <Placeholder>
                <NoRows />
              </Placeholder>
            ) : (
              <FlameGraph
                label="Flame graph"
                boxes={boxes}
                zoom={zoom}
                onZoom={setZoom}
                onScrollTo={(row) =>
                  setScreens(Math.max(screens, Math.ceil(row / screenful + 0.5)))
                }
                styleOf={(box) => styleOf(box, matchedShare !== null)}
                describe={(box) => ({
                  place: placeText(box) + versionSuffix(overview, box),
                  facts: [
                    ['Total', figureTooltip(box.total, basis)],
                    ['Self', figureTooltip(box.self, basis)],
                  ],
                })}
                onOpen={source.run}
                actions={[source, calls, details]}
              />
            )}
            <Notes notes={basis.notes} />
          </>
        )}
      </Answered>
    </>
  );
}

function versionSuffix({ scripts }: Overview, { script }: FlameBox): string {
  const version = script === null ? null : scripts[script].version;
  return version ? ` (${versionText(version)})` : '';
}

/** A search fades everything but its matches. */
function styleOf(box: FlameBox, isSearching: boolean): BoxStyle {
  const fill = `--flame-${box.category}`;
  return isSearching && !box.matches
    ? { fill, text: '--muted', label: box.name, strength: 0.2 }
    : { fill, text: '--flame-text', label: box.name };
}
