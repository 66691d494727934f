const _ = require('lodash');
const { z } = require('zod');

const Item = z.object({ day: z.iso.date(), cents: z.int() });
const Bill = z.object({ items: z.array(Item), due: z.string() });
const EUROS = { style: 'currency', currency: 'EUR' };

const item = { day: '2025-03-14', cents: 250 };
const items = _.times(40, () => ({ ...item }));
for (let sent = 0; sent < 30_000; sent++) invoice({ items });

function invoice(order) {
  const items = _.cloneDeep(order.items);
  const total = _.sumBy(items, 'cents') / 100;
  const due = new Intl.NumberFormat('de', EUROS).format(total);
  return Bill.parse({ items, due });
}
