import type { VNode } from 'preact';
import { MEASURES } from '../../../catalog/measures';
import type { Offer } from '../../../protocol/views';
import { LinkButton } from '../../controls/buttons';
import { Notice } from '../../controls/notices';
import { send } from '../../host/extension';
import { useRun } from '../run-context';

/** Each reason to measure something else, with the link that repeats the run to do so. */
export function Offers({ offers }: { offers: Offer[] }): VNode {
  const { run, overview } = useRun();
  const canRepeat = !run.live && overview.run.command !== undefined;
  return (
    <>
      {offers.map(({ measure, sentence }) => (
        <Notice key={measure} kind="info">
          {sentence}{' '}
          {canRepeat && (
            <LinkButton
              label={`Profile ${MEASURES[measure].label}`}
              onClick={() => send({ type: 'measure', measure })}
            />
          )}
        </Notice>
      ))}
    </>
  );
}
