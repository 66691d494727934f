// A server and its eight clients, in one process and on the loopback interface.
const { once } = require('node:events');
const http = require('node:http');

const server = http.createServer((request, response) => {
  response.end(JSON.stringify({ path: request.url, items: [1, 2, 3] }));
});
const agent = new http.Agent({ keepAlive: true });

async function client(port) {
  for (let i = 0; i < 500; i++) {
    const [response] = await once(http.get({ host: '127.0.0.1', port, agent }), 'response');
    await once(response.resume(), 'end');
  }
}

server.listen(0, '127.0.0.1', async () => {
  const { port } = server.address();
  await require('./timed')(() => Promise.all(Array.from({ length: 8 }, () => client(port))));
  agent.destroy();
  server.close();
});
