// `subscribe` leaves a listener behind that holds each request's data: about 8 kB a request.
// `churn` allocates ten times as much and keeps nothing. `startUp` keeps 16 MB, once, and `remember`
// keeps replacing the 1.6 MB of its cache. The server sends itself requests until it is stopped.
const { EventEmitter } = require('node:events');
const http = require('node:http');

const updates = new EventEmitter().setMaxListeners(0);
const cache = [];
let turn = 0;

function startUp() {
  const table = [];
  for (let row = 0; row < 2000; row++) table.push(new Array(1000).fill(row));
  return table;
}
function subscribe(request, response) {
  const data = new Array(1000).fill(request.url.length);
  updates.on('change', () => data.length);
  response.end();
}
function churn(request, response) {
  let sum = 0;
  for (let part = 0; part < 10; part++) sum += new Array(1000).fill(request.url.length).length;
  response.end(String(sum));
}
function remember() {
  for (let entry = 0; entry < 20; entry++) cache[turn++ % 200] = new Array(1000).fill(turn);
}

globalThis.table = startUp();
const server = http.createServer((request, response) => {
  remember();
  (request.url === '/subscribe' ? subscribe : churn)(request, response);
});
const agent = new http.Agent({ keepAlive: true });
const get = (path) =>
  new Promise((resolve) => {
    const { port } = server.address();
    http.get({ host: '127.0.0.1', port, path, agent }, (answer) => answer.resume().on('end', resolve));
  });

server.listen(0, '127.0.0.1', async () => {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  for (let requests = 1; ; requests++) {
    await get('/subscribe');
    await get('/churn');
    if (requests % 500 === 0) console.log(`served ${requests}`);
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
});
