// Runs beside the recorded program. If the recorder dies, it ends the program.
import { endTree, treeOf, type TreeRoot } from './process-tree';
import { STOP_SIGNALS } from './stop-signals';
import { WatchdogWord } from './watchdog-protocol';

/** The recorder's question can overtake the signal that it asks about, so the answer waits this long. */
const SIGNAL_DELAY_MS = 20;

const tree = treeOf(JSON.parse(process.argv[2]) as TreeRoot);
let wasSignalled = false;

async function endProgram(): Promise<void> {
  if (process.platform === 'win32') {
    tree.rootEnded(); // It ends with the recorder, through libuv's job object. Its children do not.
  }
  await endTree(tree);
}

function answer(): void {
  process.stdout.write(wasSignalled ? WatchdogWord.Yes : WatchdogWord.No);
}

for (const signal of STOP_SIGNALS) {
  process.on(signal, () => (wasSignalled = true));
}
// The input closes when the recorder dies, however it dies.
process.stdin.on('close', () => void endProgram());
process.stdin.on('data', (words: Buffer) => {
  if (words.includes(WatchdogWord.RootEnded)) {
    tree.rootEnded();
  }
  if (words.includes(WatchdogWord.DidYouGetSignal)) {
    setTimeout(answer, SIGNAL_DELAY_MS);
  }
});
process.stdout.on('error', () => undefined);
