/** The page's one way to reach the extension. */
import type { FromReport, ToReport, ViewRequest } from '../../protocol/report';
import type { RunRef, Shown } from '../../protocol/runs';
import type {
  ComparisonAnswer,
  ComparisonOptions,
  ComparisonQuery,
  ComparisonViewName,
  Selection,
  SourcePlace,
  ViewAnswer,
  ViewName,
  ViewQuery,
} from '../../protocol/views';
import { editor } from './editor';

const waiting = new Map<number, { resolve(answer: unknown): void; reject(error: Error): void }>();
let nextId = 0;
let unsentSelection: Shown | undefined;

export function send(message: FromReport): void {
  // A command acts on the selection, so that cannot wait any longer.
  if (message.type === 'command') {
    flushSelection();
  }
  editor.postMessage(message);
}

/** The server answers in turn, so the editor's heat follows once the views have their answers. */
export function sendSelection(shown: Shown): void {
  unsentSelection = shown;
  flushWhenAnswered();
}

function flushWhenAnswered(): void {
  // The views ask as they render, which is before the next task.
  setTimeout(() => waiting.size === 0 && flushSelection());
}

function flushSelection(): void {
  if (unsentSelection) {
    editor.postMessage({ type: 'select', shown: unsentSelection } satisfies FromReport);
    unsentSelection = undefined;
  }
}

/** Gives the function that stops listening. */
export function listen(listener: (message: ToReport) => void): () => void {
  const onMessage = (event: MessageEvent<ToReport>): void => listener(event.data);
  window.addEventListener('message', onMessage);
  return () => window.removeEventListener('message', onMessage);
}

listen((message) => {
  if (message.type === 'answer') {
    waiting.get(message.id)?.resolve(message.answer);
    waiting.delete(message.id);
  } else if (message.type === 'refusal') {
    waiting.get(message.id)?.reject(new Error(message.message));
    waiting.delete(message.id);
  } else if (message.type === 'show') {
    unsentSelection = undefined;
  }
  flushWhenAnswered();
});

function ask<Answer>(request: ViewRequest): Promise<Answer> {
  const id = nextId++;
  return new Promise((resolve, reject) => {
    waiting.set(id, { resolve, reject });
    send({ type: 'request', id, request });
  });
}

export function askRun<Name extends ViewName>(
  name: Name,
  selection: Selection,
  query: ViewQuery<Name>,
): Promise<ViewAnswer<Name>> {
  return ask({ kind: 'run', name, selection, query });
}

export function askComparison<Name extends ComparisonViewName>(
  name: Name,
  options: ComparisonOptions,
  query: ComparisonQuery<Name>,
): Promise<ComparisonAnswer<Name>> {
  return ask({ kind: 'comparison', name, options, query });
}

/** Does nothing for code that has no script, such as the garbage collector. */
export function revealSource(run: RunRef, place: SourcePlace, preserveFocus: boolean): void {
  if (place.script !== null) {
    send({ type: 'reveal', run, script: place.script, line: place.line, preserveFocus });
  }
}
