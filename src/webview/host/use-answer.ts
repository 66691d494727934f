import { useLayoutEffect, useRef, useState } from 'preact/hooks';

export interface Answer<Value> {
  /** The last answer, which stays on screen until the next one comes. */
  value?: Value;
  /** Why the engine could not answer. */
  refusal?: string;
  pending: boolean;
}

/**
 * Asks again whenever `question` changes. One request is out at a time, so fast typing or
 * scrolling never queues work whose answer nobody will see.
 */
export function useAnswer<Value>(question: unknown, ask: () => Promise<Value>): Answer<Value> {
  const key = JSON.stringify(question);
  const [last, setLast] = useState<{ key: string; value?: Value; refusal?: string }>();
  const isAsking = useRef(false);

  useLayoutEffect(() => {
    if (isAsking.current || last?.key === key) {
      return;
    }
    isAsking.current = true;
    void ask()
      .then(
        (value) => ({ key, value }),
        (error: Error) => ({ key, refusal: error.message }),
      )
      .then((result) => {
        isAsking.current = false;
        setLast(result);
      });
  }, [key, last]);

  return { value: last?.value, refusal: last?.refusal, pending: last?.key !== key };
}
