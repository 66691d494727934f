import type { VNode } from 'preact';
import { CallsGrid, FunctionCard, FunctionView } from './function-parts';

export function CallsView(): VNode {
  return (
    <FunctionView name="calls">
      {(calls) => (
        <div class="calls">
          <CallsGrid calls={calls} side="callers" />
          <FunctionCard row={calls.function} basis={calls.basis} />
          <CallsGrid calls={calls} side="callees" />
        </div>
      )}
    </FunctionView>
  );
}
