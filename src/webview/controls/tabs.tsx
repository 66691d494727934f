import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from './buttons';
import { Dropdown } from './fields';
import { handleKey } from './keys';

interface TabsProps<Id extends string> {
  tabs: { id: Id; title: string }[];
  current: Id;
  onChange: (id: Id) => void;
  /** The current tab's content. */
  children: ComponentChildren;
}

/** The tabs keep to one row. Where they do not fit, it scrolls, and a list has them all. */
export function Tabs<Id extends string>(props: TabsProps<Id>): VNode {
  const { tabs, current, onChange, children } = props;
  const list = useRef<HTMLDivElement>(null);
  const currentIndex = tabs.findIndex((tab) => tab.id === current);
  const overflows = useOverflow(list, tabs.length);
  useLayoutEffect(() => {
    list.current?.children[currentIndex].scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [currentIndex, overflows]);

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
      <div class="tab-bar">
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
        {overflows && (
          <div class="icon-button all-tabs">
            <Icon name="ellipsis" />
            <Dropdown
              label="All views"
              value={current}
              options={tabs.map(({ id, title }) => [id, title])}
              onChange={onChange}
            />
          </div>
        )}
      </div>
      <div id="view" class="view" role="tabpanel" aria-labelledby={`tab-${current}`} tabIndex={-1}>
        {children}
      </div>
    </>
  );
}

/** Whether the element's children are wider than it is. */
function useOverflow(element: RefObject<HTMLElement | null>, childCount: number): boolean {
  const [overflows, setOverflows] = useState(false);
  useLayoutEffect(() => {
    const row = element.current as HTMLElement;
    const observer = new ResizeObserver(() => setOverflows(row.scrollWidth > row.clientWidth));
    observer.observe(row);
    return () => observer.disconnect();
  }, [childCount]);
  return overflows;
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
