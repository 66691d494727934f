// Each request runs the same loop three times, for 1, 3 and 6 million rounds,
// so a profile should give the three functions 10%, 30% and 60%.
const { createServer } = require('node:http');

function spinLight(rounds) {
  let hash = 0;
  for (let i = 0; i < rounds; i++) hash = (Math.imul(hash, 31) + i) | 0;
  return hash;
}

function spinMedium(rounds) {
  let hash = 0;
  for (let i = 0; i < rounds; i++) hash = (Math.imul(hash, 31) + i) | 0;
  return hash;
}

function spinHeavy(rounds) {
  let hash = 0;
  for (let i = 0; i < rounds; i++) hash = (Math.imul(hash, 31) + i) | 0;
  return hash;
}

function handle(request, response) {
  const hashes = [spinLight(1_000_000), spinMedium(3_000_000), spinHeavy(6_000_000)];
  // A browser asks again every second, which keeps the server busy while you watch.
  response.writeHead(200, { 'Content-Type': 'text/plain', Refresh: '1' });
  response.end(`${hashes.join(' ')}\n`);
}

const server = createServer(handle).listen(process.env.PORT ?? 3000, '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}/`);
});

module.exports = server;
