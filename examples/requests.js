// Starts the server, sends it 150 requests and ends, so that one click gives a whole run.
const { once } = require('node:events');
const { get } = require('node:http');

process.env.PORT = '0';
const server = require('./server');

async function main() {
  await once(server, 'listening');
  for (let sent = 0; sent < 150; sent++) {
    const [response] = await once(get(`http://127.0.0.1:${server.address().port}/`), 'response');
    await once(response.resume(), 'end');
  }
  server.close();
}

main();
