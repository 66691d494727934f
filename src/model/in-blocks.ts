const BLOCK_ROWS = 256;

/**
 * Runs a loop over many rows as many short calls of `visit`, which about doubles its speed. V8
 * compiles a long loop while it runs, and then checks each array again at every access. In a closure
 * that is called often, the arrays that it captured are constants.
 *
 * A captured `let` lives on the heap, so `visit` should keep running figures in its own variables.
 * Counting from `start | 0` spares a test of the counter's type in each round. Around nested loops,
 * the arrays are constants only if `visit` first takes them into its own variables.
 */
export function inBlocks(
  start: number,
  end: number,
  visit: (start: number, end: number) => void,
): void {
  for (let first = start; first < end; first += BLOCK_ROWS) {
    visit(first, Math.min(first + BLOCK_ROWS, end));
  }
}
