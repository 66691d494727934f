import { useLayoutEffect, useState } from 'preact/hooks';
import { usePreference } from '../host/saved-state';

/** A laptop's editor with the panel open is about 420 pixels high. */
const TALL_PAGE = window.matchMedia('(height >= 520px)');

/** Whether a part that folds away is open. Until the user chooses, it is if the page has room. */
export function useUnfolded(key: string): [isOpen: boolean, toggle: () => void] {
  const [isTall, setTall] = useState(TALL_PAGE.matches);
  const [isOpen, setOpen] = usePreference(`${key}.unfolded`, isTall);

  useLayoutEffect(() => {
    const follow = (): void => setTall(TALL_PAGE.matches);
    TALL_PAGE.addEventListener('change', follow);
    return () => TALL_PAGE.removeEventListener('change', follow);
  }, []);

  return [isOpen, () => setOpen(!isOpen)];
}
