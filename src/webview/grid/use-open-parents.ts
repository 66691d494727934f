import { usePlace } from '../host/saved-state';
import type { OpenParents } from './nested-rows';

/** Ordinals hold only for one `order` of the rows, so another order closes them all. */
export function useOpenParents(
  id: string,
  order: unknown,
): { openParents: OpenParents; toggle: (ordinal: number, childCount: number) => void } {
  const key = JSON.stringify(order);
  const [saved, save] = usePlace<{ key: string; open: OpenParents }>(`${id}.open`, {
    key,
    open: {},
  });
  const openParents = saved.key === key ? saved.open : {};
  const toggle = (ordinal: number, childCount: number): void => {
    const { [ordinal]: wasOpen, ...others } = openParents;
    save({ key, open: wasOpen ? others : { ...others, [ordinal]: childCount } });
  };
  return { openParents, toggle };
}
