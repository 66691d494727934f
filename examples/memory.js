// Profile Allocations shows the line that makes most of the garbage.
// Profile Retained Memory shows the function that leaks. They are not the same.
const { EventEmitter } = require('node:events');
const { setImmediate: nextTurn } = require('node:timers/promises');

const priceChanges = new EventEmitter().setMaxListeners(0);
const products = Array.from({ length: 400 }, (_, id) => ({ id, price: (id * 37) % 100 }));

function search(most) {
  const offers = products.map((product) => ({ ...product, label: `Product ${product.id}` }));
  const cheap = offers.filter((offer) => offer.price <= most);
  return cheap.slice(0, 20);
}

function openBasket(customer) {
  const basket = { customer, quantities: new Array(products.length).fill(0), isStale: false };
  priceChanges.on('change', () => (basket.isStale = true));
  return basket;
}

async function serve() {
  for (let customer = 0; customer < 4000; customer++) {
    const basket = openBasket(customer);
    for (const offer of search(customer % 100)) {
      basket.quantities[offer.id]++;
    }
    await nextTurn();
  }
  console.log(`${priceChanges.listenerCount('change')} baskets are still listening.`);
}

globalThis.shop = { priceChanges };
serve();
