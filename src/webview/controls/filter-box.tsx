import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FilterCheck } from '../../protocol/views';
import { askRun } from '../host/extension';
import { useAnswer } from '../host/use-answer';
import { Icon, IconButton } from './buttons';
import { handleKey, type Keymap } from './keys';

/** Long enough that the first letters of a field are not taken for a function's name. */
const TYPING_PAUSE_MS = 300;
const NO_COMPLETION = -1;

interface FilterBoxProps {
  filter: string | undefined;
  onChange: (filter: string | undefined) => void;
}

/** Only a filter that the engine accepts is passed on, so a half-typed one breaks no view. */
export function FilterBox({ filter = '', onChange }: FilterBoxProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState({ text: filter, cursor: filter.length });
  const [isTyping, setTyping] = useState(false);
  const [isCompleting, setCompleting] = useState(false);
  const [active, setActive] = useState(NO_COMPLETION);
  const check = useAnswer(draft, () => askRun('checkFilter', {}, draft));
  const error = isTyping || check.pending ? null : check.value?.error;
  const completions = (isCompleting && check.value?.completions) || [];

  // The editor can change the filter too, as Clear Filter does.
  useLayoutEffect(() => {
    if (filter !== draft.text.trim()) {
      setDraft({ text: filter, cursor: filter.length });
    }
  }, [filter]);

  useEffect(() => {
    const timer = setTimeout(() => setTyping(false), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  const accepted = error === null && !isTyping && !check.pending ? draft.text.trim() : undefined;
  useLayoutEffect(() => {
    if (accepted !== undefined && accepted !== filter) {
      onChange(accepted || undefined);
    }
  }, [accepted]);

  const edit = (text: string, cursor: number): void => {
    setDraft({ text, cursor });
    setTyping(text !== '');
    setCompleting(text !== '');
    setActive(NO_COMPLETION);
  };
  const complete = (completion: string): void => {
    if (input.current && check.value && !check.pending) {
      input.current.setRangeText(`${completion} `, check.value.replaceFrom, draft.cursor, 'end');
      edit(input.current.value, input.current.selectionEnd ?? 0);
    }
  };
  const offerCompletions = (): void => {
    setDraft({ ...draft, cursor: input.current?.selectionEnd ?? 0 });
    setCompleting(true);
  };
  const finish = (): void => {
    setTyping(false);
    setCompleting(false);
    setActive(NO_COMPLETION);
  };

  const chosen = completions[active] as string | undefined;
  const keymap: Keymap = {
    Enter: chosen === undefined ? finish : () => complete(chosen),
    Tab: chosen === undefined ? undefined : () => complete(chosen),
    'Mod+ ': offerCompletions,
    ...(completions.length === 0
      ? { ArrowDown: offerCompletions, Escape: () => edit('', 0) }
      : {
          ArrowDown: () => setActive((active + 1) % completions.length),
          ArrowUp: () => setActive((active > 0 ? active : completions.length) - 1),
          Escape: finish,
        }),
  };

  return (
    <div class="filter-box" aria-busy={check.pending}>
      <Icon name={filter ? 'filter-filled' : 'filter'} />
      <input
        ref={input}
        id="filter"
        class="input"
        role="combobox"
        aria-label="Filter"
        aria-autocomplete="list"
        aria-expanded={completions.length > 0}
        aria-controls="completions"
        aria-activedescendant={chosen === undefined ? undefined : `completion-${active}`}
        aria-invalid={Boolean(error)}
        placeholder={'Filter: name ~ "parse" and self > 1%'}
        autocomplete="off"
        spellcheck={false}
        value={draft.text}
        onInput={({ currentTarget }) => edit(currentTarget.value, currentTarget.selectionEnd ?? 0)}
        onKeyDown={(event) => handleKey(event, keymap)}
        onBlur={finish}
      />
      {draft.text && <IconButton icon="close" label="Clear Filter" onClick={() => edit('', 0)} />}
      <div class="filter-popup">
        <Completions completions={completions} active={active} onPick={complete} />
        {error && <FilterError text={draft.text} error={error} />}
      </div>
    </div>
  );
}

interface CompletionsProps {
  completions: string[];
  active: number;
  onPick: (completion: string) => void;
}

function Completions({ completions, active, onPick }: CompletionsProps): VNode {
  useLayoutEffect(() => {
    document.getElementById(`completion-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [active]);
  return (
    <ul
      id="completions"
      class="popup completions"
      role="listbox"
      aria-label="Completions"
      hidden={completions.length === 0}
      // The focus stays in the box.
      onMouseDown={(event) => event.preventDefault()}
    >
      {completions.map((completion, index) => (
        <li
          key={completion}
          id={`completion-${index}`}
          role="option"
          aria-selected={index === active}
          onClick={() => onPick(completion)}
        >
          {completion}
        </li>
      ))}
    </ul>
  );
}

interface FilterErrorProps {
  text: string;
  error: NonNullable<FilterCheck['error']>;
}

function FilterError({ text, error }: FilterErrorProps): VNode {
  const offset = error.column - 1;
  return (
    <div class="filter-error" role="alert">
      <div class="code" aria-hidden="true">
        {text.slice(0, offset)}
        <mark>{text.charAt(offset) || ' '}</mark>
        {text.slice(offset + 1)}
      </div>
      Column {error.column}: {error.message}.
    </div>
  );
}
