import { useState } from 'preact/hooks';
import { subjectKey } from '../../protocol/report';
import type { Shown } from '../../protocol/runs';
import { editor, type SavedState } from './editor';

const saved: SavedState = editor.getState() ?? { preferences: {}, places: {} };

export function savedShown(): Shown | undefined {
  return saved.shown;
}

export function saveShown(shown: Shown): void {
  if (saved.shown && subjectKey(saved.shown) !== subjectKey(shown)) {
    saved.places = {};
  }
  saved.shown = shown;
  editor.setState(saved);
}

type State<Value> = [Value, (value: Value) => void];

/** Like `useState`, but it outlives the component, the window and the run. */
export function usePreference<Value>(key: string, initial: Value): State<Value> {
  return useSaved('preferences', key, initial);
}

/** Like `useState`, but it lasts for as long as the tab shows the same run. */
export function usePlace<Value>(key: string, initial: Value): State<Value> {
  return useSaved('places', key, initial);
}

function useSaved<Value>(
  shelf: 'preferences' | 'places',
  key: string,
  initial: Value,
): State<Value> {
  const [, setRenders] = useState(0);
  const save = (value: Value): void => {
    saved[shelf][key] = value;
    editor.setState(saved);
    setRenders((renders) => renders + 1);
  };
  return [(saved[shelf][key] as Value | undefined) ?? initial, save];
}
