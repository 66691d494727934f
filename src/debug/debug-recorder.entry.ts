// Started by the debug adapter, with the address at which that listens.
import { connect } from 'node:net';
import { STOP_SIGNALS } from '../record/processes/stop-signals';
import { Channel, type News, type Order } from './channel';
import { JobRunner } from './job-runner';

const channel = new Channel<Order, News>(connect(process.argv[2]));
const runner = new JobRunner((news) => channel.send(news));

function obey(order: Order): void {
  if (order.kind === 'stop') {
    runner.stop();
    return;
  }
  void runner.run(order.job).then((outcome) => {
    channel.send({ kind: 'ended', outcome });
    channel.close();
  });
}

// With the editor gone no one could stop the program, so it is stopped now and its run saved.
channel.listen(obey, () => runner.stopOnce());
for (const signal of STOP_SIGNALS) {
  process.on(signal, () => runner.stop(signal));
}
