import { runsOf } from '../../protocol/report';
import type { ComparisonRef } from '../../protocol/runs';
import type { Services } from '../services';

/** Carries the metric that the user chose over to the next comparison. */
export class CarriedMetric {
  name: string | undefined;

  constructor(private readonly services: Pick<Services, 'engine' | 'display'>) {
    const { display } = services;
    display.onDidChange(() => {
      const { shown } = display;
      // Live heat comes by itself, between the choice and the comparison.
      if (shown && !runsOf(shown)[0].live) {
        this.name = (shown.kind === 'run' ? shown.selection : shown.options).metric;
      }
    });
  }

  /** Nothing if a side did not measure it. */
  async nameIn({ base, head }: ComparisonRef): Promise<string | undefined> {
    const { name } = this;
    const runs = await Promise.all([base[0], head[0]].map((run) => this.services.engine.open(run)));
    const isInBoth = runs.every(({ metrics }) => metrics.some((metric) => metric.name === name));
    return isInBoth ? name : undefined;
  }
}
