import type { ComponentChildren, VNode } from 'preact';
import { WHOLE_RUN } from '../../../presentation/selected-samples';
import type { Selection } from '../../../protocol/views';
import { Button } from '../../controls/buttons';
import { Answered } from '../../controls/notices';
import { askRun } from '../../host/extension';
import { useAnswer } from '../../host/use-answer';
import { useRun } from '../run-context';

type ListName = 'functions' | 'lines' | 'ownLines' | 'deopts' | 'entryPoints';

interface NoRowsProps {
  /** The view whose rows are missing. */
  of?: ListName;
  /** Says why there are none when the selection is not to blame. */
  children?: ComponentChildren;
}

const NO_SAMPLES = 'This run has no samples. Give the program more work and profile it again.';

/** A part of the selection is to blame only if the view has rows without it. */
async function whyNoRows(
  name: ListName,
  selection: Selection,
): Promise<'filter' | 'range' | 'run'> {
  const hasRows = async (wider: Selection): Promise<boolean> =>
    (await askRun(name, wider, { limit: 0 })).rowCount > 0;
  const unfiltered = { ...selection, filter: undefined };
  if (await hasRows(unfiltered)) {
    return 'filter';
  }
  return (await hasRows({ ...unfiltered, ...WHOLE_RUN })) ? 'range' : 'run';
}

export function NoRows({ of = 'functions', children }: NoRowsProps): VNode {
  const { selection, select, revision } = useRun();
  const answer = useAnswer([of, selection, revision], () => whyNoRows(of, selection));
  return (
    <Answered answer={answer}>
      {(cause) => {
        if (cause === 'filter' && selection.filter) {
          return (
            <>
              <p>Nothing here matches the filter.</p>
              <Button label="Clear Filter" onClick={() => select({ filter: undefined })} />
            </>
          );
        }
        if (cause === 'range') {
          return (
            <>
              <p>There is nothing here in the selected threads and time.</p>
              <Button label="Select the Whole Run" onClick={() => select(WHOLE_RUN)} />
            </>
          );
        }
        return <p>{children ?? NO_SAMPLES}</p>;
      }}
    </Answered>
  );
}
