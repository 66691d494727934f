import type { Basis, RelatedWait, WaitRow } from '../engine/engine';
import { counted, timeText } from '../presentation/figure-text';
import { inARowText, relatedText, STANDING_NOTE } from '../presentation/wait-text';
import { idleAndHeldText, waitFigureText, waitsText } from '../presentation/wait-text';
import { REVEAL_COMMAND, type RunPlace } from '../protocol/requests';
import type { RunRef } from '../protocol/runs';
import { asMessage, asText, commandLink, paragraph } from './markdown';

/** Markdown paragraphs. They are few and close, because the editor cuts a hover off. */
export function waitHover(run: RunRef, row: WaitRow, { notes }: Basis): string[] {
  const related = (label: string, places: RelatedWait[]): string[] => {
    const links = places.map((place) => `${asText(timeText(place.waitMs))} ${link(run, place)}`);
    return links.length > 0 ? [`${label}: ${links.join(', ')}`] : [];
  };
  const facts = [
    ...(row.count > 1 ? [`At least one was open for ${waitFigureText(row, 'openMs')}.`] : []),
    idleAndHeldText(row),
    ...(row.stillWaiting > 0 && row.count > 1
      ? [
          `The ${counted(row.stillWaiting, 'wait')} with no end had lasted ${timeText(row.stillWaitingMs)}.`,
        ]
      : []),
  ];
  return [
    ...paragraph([`**${asText(waitsText(row))}**`, ...patternOf(row)]),
    ...paragraph(facts.map(asText)),
    ...paragraph([
      ...related('Waited for', row.waitedFor),
      ...related('Awaited by', row.awaitedBy),
    ]),
    ...[...(row.isStanding ? [STANDING_NOTE] : []), ...notes].map((note) => `_${asMessage(note)}_`),
  ];
}

function patternOf({ inARow, isStanding }: WaitRow): string[] {
  if (!inARow || isStanding) {
    return [];
  }
  const others =
    inARow.calls > 1 ? `, in the longest of ${counted(inARow.calls, 'such call')}` : '';
  return [`**${asText(inARowText(inARow))}**${asText(others)}`];
}

function link(run: RunRef, related: RelatedWait): string {
  const { script, line } = related;
  if (script === null) {
    return asText(related.name);
  }
  const place: RunPlace = { run, script, line };
  return commandLink(relatedText(related), REVEAL_COMMAND, place);
}
