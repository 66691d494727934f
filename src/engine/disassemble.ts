import { Decoder, DecoderOptions, Formatter, FormatterSyntax } from 'iced-x86';
import type { Instruction } from '../analysis/machine-code';
import { InputError } from '../model/input-error';
import type { MachineCode } from '../model/profile';

/** Decodes from address 0, so that a jump within the code reads as the offset that it leads to. */
export function disassemble({ architecture, bytes }: MachineCode): Instruction[] {
  if (architecture !== 'x64') {
    throw new InputError(`Heatline can list x64 code only, and this run's is ${architecture}.`);
  }
  const decoder = new Decoder(64, bytes, DecoderOptions.None);
  const formatter = new Formatter(FormatterSyntax.Intel);
  formatter.hexPrefix = '0x';
  formatter.hexSuffix = '';
  formatter.uppercaseHex = false;
  formatter.branchLeadingZeros = false;
  formatter.showBranchSize = false;
  formatter.spaceAfterOperandSeparator = true;
  formatter.firstOperandCharIndex = 8;

  const instructions: Instruction[] = [];
  while (decoder.canDecode) {
    const offset = decoder.position;
    const instruction = decoder.decode();
    instructions.push({ offset, text: formatter.format(instruction) });
    instruction.free();
  }
  // These live in WebAssembly memory, which no garbage collector looks after.
  decoder.free();
  formatter.free();
  return instructions;
}
