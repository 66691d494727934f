// A program that is slow although it hardly computes. Open it and run Heatline: Profile Waiting.
// One line waits 200 times in a row. Ask for all the customers at once with `findCustomers`, and
// run Heatline: Profile Again and Compare.
const { setTimeout: delay } = require('node:timers/promises');

// These stand in for a database that takes 15 ms to answer.
const customer = (id) => ({ id, name: `Customer ${id}` });
const order = (id) => ({ id, customerId: id % 37, total: 10 + id });
const database = {
  findOrders: (count) => delay(15, [...Array(count).keys()].map(order)),
  findCustomer: (id) => delay(15, customer(id)),
  findCustomers: (ids) => delay(15, ids.map(customer)),
};

async function makeInvoices() {
  const orders = await database.findOrders(200);
  const invoices = [];
  for (const { customerId, total } of orders) {
    const { name } = await database.findCustomer(customerId);
    invoices.push(`${name} owes ${total}`);
  }
  return invoices;
}

async function main() {
  const invoices = await makeInvoices();
  console.log(`Made ${invoices.length} invoices.`);
}

main();
