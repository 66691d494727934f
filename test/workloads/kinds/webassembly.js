// (func (export "mix") (param $n i32) (result i32) (local $x i32)
//   (loop $x = $x * 31 ^ $n, and again while --$n) $x)
const BODY = '01017f' + '0340' + '2001411f6c2000732101' + '200041016b2200' + '0d000b' + '20010b';
const size = (hex) => (hex.length / 2).toString(16).padStart(2, '0');
const section = (id, hex) => id + size(hex) + hex;
const bytes = [
  '0061736d01000000',
  section('01', '0160017f017f'),
  section('03', '0100'),
  section('07', '01036d69780000'),
  section('0a', '01' + size(BODY) + BODY),
].join('');
const { mix } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(bytes, 'hex'))).exports;

require('./timed')(() => {
  for (let i = 0; i < 5000; i++) mix(1e5);
});
