// Each part runs for a set time: hash 300 ms, sort 200 ms, wait 1000 ms, blocked 400 ms, hash 100 ms.
import { execFileSync } from 'node:child_process';
import lodash from 'lodash';


function hash(duration) {
  let sum = 1;
  const end = Date.now() + duration;
  while (Date.now() < end) {
    // The next line is the hot one.
    for (let i = 0; i < 1e5; i++) sum = (Math.imul(sum, 31) + i) % 1000003;
  }
  return sum;
}

const sort = (duration) => {
  const orders = Array.from({ length: 5000 }, (_, id) => ({ id, price: (id * 7919) % 997 }));
  const end = Date.now() + duration;
  while (Date.now() < end) {
    lodash.sortBy(orders, 'price');
  }
};

class Till {
  block() {
    execFileSync('sleep', ['0.4']);
  }
}

hash(300);
sort(200);
setTimeout(() => {
  new Till().block();
  hash(100);
}, 1000);
