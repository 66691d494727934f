import type { VNode } from 'preact';

export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ButtonProps {
  label: string;
  icon?: string;
  title?: string;
  primary?: boolean;
  onClick: () => void;
}

export function Button({ label, icon, title, primary, onClick }: ButtonProps): VNode {
  return (
    <button class={primary ? 'button primary' : 'button'} title={title} onClick={onClick}>
      {icon && <Icon name={icon} />}
      {label}
    </button>
  );
}

export function LinkButton({ label, onClick }: Pick<ButtonProps, 'label' | 'onClick'>): VNode {
  return (
    <button class="link" onClick={onClick}>
      {label}
    </button>
  );
}

interface IconButtonProps {
  label: string;
  icon: string;
  /** It stays focusable, so that the keyboard's place is not lost when it has done its job. */
  disabled?: boolean;
  /** False inside a row, whose actions have keys of their own. */
  tabbable?: boolean;
  /** For a button that folds a part of the page: whether that is open. */
  expanded?: boolean;
  onClick: () => void;
}

export function IconButton(props: IconButtonProps): VNode {
  const { label, icon, disabled, tabbable = true, expanded, onClick } = props;
  return (
    <button
      class="icon-button"
      aria-label={label}
      aria-disabled={disabled}
      aria-expanded={expanded}
      title={label}
      tabIndex={tabbable ? 0 : -1}
      onClick={(event) => {
        event.stopPropagation();
        if (!disabled) {
          onClick();
        }
      }}
    >
      <Icon name={icon} />
    </button>
  );
}
