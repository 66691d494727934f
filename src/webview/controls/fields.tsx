import type { VNode } from 'preact';
import { useId } from 'preact/hooks';

interface FieldProps<Value> {
  label: string;
  title?: string;
  value: Value;
  onChange: (value: Value) => void;
}

interface ChoiceProps<Value extends string> extends FieldProps<Value> {
  /** Each value with its text. */
  options: [Value, string][];
}

export function Dropdown<Value extends string>(props: ChoiceProps<Value>): VNode {
  const { label, value, options, onChange } = props;
  return (
    <select
      class="dropdown"
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex][0])}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A few choices that are all in sight. */
export function Segments<Value extends string>(props: ChoiceProps<Value>): VNode {
  const { label, value, options, onChange } = props;
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label} title={label}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {text}
        </label>
      ))}
    </div>
  );
}

export function Checkbox({ label, title, value, onChange }: FieldProps<boolean>): VNode {
  return (
    <label class="field" title={title}>
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function PercentField(props: FieldProps<number> & { max?: number }): VNode {
  const { label, title, value, max = Infinity, onChange } = props;
  const commit = (input: HTMLInputElement): void => {
    const percent = Math.min(Math.max(input.valueAsNumber || 0, 0), max);
    input.valueAsNumber = percent;
    onChange(percent);
  };
  return (
    <label class="field" title={title}>
      {label}
      <input
        class="input percent"
        type="number"
        step="any"
        defaultValue={value}
        onChange={(event) => commit(event.currentTarget)}
      />
      %
    </label>
  );
}
