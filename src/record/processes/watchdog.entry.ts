// Runs beside the recorded program. If the recorder dies, it ends the program.
import { GRACE_MS, ProcessTree } from './process-tree';
import { STOP_SIGNALS } from './stop-signals';

/** A signal and a question that were sent in this order may arrive in the other. */
const SIGNAL_DELAY_MS = 20;

const tree = new ProcessTree(Number(process.argv[2]));
let wasSignalled = false;

async function endProgram(): Promise<void> {
  await tree.findMembers();
  tree.signal('SIGTERM');
  if (!(await tree.ends(AbortSignal.timeout(GRACE_MS)))) {
    await tree.findMembers();
    tree.signal('SIGKILL');
  }
}

for (const signal of STOP_SIGNALS) {
  process.on(signal, () => (wasSignalled = true));
}
// The input closes when the recorder dies, however it dies.
process.stdin.on('close', () => void endProgram());
process.stdin.on('data', () => {
  setTimeout(() => process.stdout.write(wasSignalled ? 'y' : 'n'), SIGNAL_DELAY_MS);
});
process.stdout.on('error', () => undefined);
