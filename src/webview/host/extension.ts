/** The page's one way to reach the extension. */
import type { FromReport, ToReport, ViewRequest } from '../../protocol/report';
import type { RunRef } from '../../protocol/runs';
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

export function send(message: FromReport): void {
  editor.postMessage(message);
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
  }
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
