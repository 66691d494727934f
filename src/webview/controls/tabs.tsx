import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { handleKey } from './keys';

interface TabsProps<Id extends string> {
  tabs: { id: Id; title: string }[];
  current: Id;
  onChange: (id: Id) => void;
  /** The current tab's content. */
  children: ComponentChildren;
}

export function Tabs<Id extends string>(props: TabsProps<Id>): VNode {
  const { tabs, current, onChange, children } = props;
  const list = useRef<HTMLDivElement>(null);
  const currentIndex = tabs.findIndex((tab) => tab.id === current);
  const moveTo = (position: number): void => {
    const index = (position + tabs.length) % tabs.length;
    onChange(tabs[index].id);
    list.current?.querySelectorAll('button')[index].focus();
  };
  const keymap = {
    ArrowLeft: () => moveTo(currentIndex - 1),
    ArrowRight: () => moveTo(currentIndex + 1),
    Home: () => moveTo(0),
    End: () => moveTo(-1),
  };

  return (
    <>
      <div
        ref={list}
        class="tabs"
        role="tablist"
        aria-label="Views"
        onKeyDown={(event) => handleKey(event, keymap)}
      >
        {tabs.map(({ id, title }) => (
          <button
            key={id}
            id={`tab-${id}`}
            role="tab"
            aria-selected={id === current}
            aria-controls="view"
            tabIndex={id === current ? 0 : -1}
            onClick={() => onChange(id)}
          >
            {title}
          </button>
        ))}
      </div>
      <div id="view" class="view" role="tabpanel" aria-labelledby={`tab-${current}`} tabIndex={-1}>
        {children}
      </div>
    </>
  );
}

/** For a change of tab from inside a view, whose focused element is about to go. */
export function focusView(): void {
  document.getElementById('view')?.focus();
}

/** Passes that focus on to the first element of the new view that asks for it. */
export function useHandedFocus(element: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    if (document.hasFocus() && document.activeElement?.id === 'view') {
      element.current?.focus();
    }
  }, []);
}
