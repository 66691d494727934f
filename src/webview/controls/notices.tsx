import { toChildArray, type ComponentChildren, type VNode } from 'preact';
import { messageParts } from '../../presentation/message-text';
import type { Answer } from '../host/use-answer';
import { Icon } from './buttons';

/** Shows what its texts have between backticks as code. */
export function Message({ children }: { children: ComponentChildren }): VNode {
  const withCode = (message: string): ComponentChildren =>
    messageParts(message).map(({ text, isCode }) => (isCode ? <code>{text}</code> : text));
  return (
    <span>
      {toChildArray(children).map((child) => (typeof child === 'string' ? withCode(child) : child))}
    </span>
  );
}

interface NoticeProps {
  kind: 'info' | 'warning';
  children: ComponentChildren;
}

export function Notice({ kind, children }: NoticeProps): VNode {
  return (
    <p class={`notice ${kind}`}>
      <Icon name={kind} />
      <Message>{children}</Message>
    </p>
  );
}

/** What the reader should know about the figures above, such as that they are estimates. */
export function Notes({ notes = [] }: { notes?: string[] }): VNode | null {
  if (notes.length === 0) {
    return null;
  }
  return (
    <div class="notes" role="note" tabIndex={0}>
      {notes.map((note) => (
        <Notice key={note} kind="info">
          {note}
        </Notice>
      ))}
    </div>
  );
}

/** Stands in for content, and says why there is none. */
export function Placeholder({ children }: { children: ComponentChildren }): VNode {
  return (
    <div class="placeholder" role="status">
      {typeof children === 'string' ? <Message>{children}</Message> : children}
    </div>
  );
}

interface AnsweredProps<Value> {
  answer: Answer<Value>;
  children: (value: Value) => ComponentChildren;
}

/** Shows an answer, or the engine's reason for having none. It adds no box to the layout. */
export function Answered<Value>({ answer, children }: AnsweredProps<Value>): VNode {
  return (
    <div class="answered" aria-busy={answer.pending}>
      {answer.refusal !== undefined && <Placeholder>{answer.refusal}</Placeholder>}
      {answer.value !== undefined && children(answer.value)}
    </div>
  );
}
