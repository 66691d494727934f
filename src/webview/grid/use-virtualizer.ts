import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
  type VirtualizerOptions,
} from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

/** As in the editor's own lists. The header is as high as a row. */
export const ROW_HEIGHT = 22;

export function useVirtualizer(
  scroller: RefObject<HTMLElement | null>,
  count: number,
): Virtualizer<HTMLElement, Element> {
  const [, setRenders] = useState(0);
  const options: VirtualizerOptions<HTMLElement, Element> = {
    count,
    overscan: 4,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
    onChange: () => setRenders((renders) => renders + 1),
  };
  const [virtualizer] = useState(() => new Virtualizer(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), []);
  useLayoutEffect(() => virtualizer._willUpdate());
  return virtualizer;
}
