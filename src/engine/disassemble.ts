import { Decoder, DecoderOptions, Formatter, FormatterSyntax, OpKind } from 'iced-x86';
import type { Instruction as Decoded } from 'iced-x86';
import type { Instruction } from '../analysis/views/lines/machine-code';
import { InputError } from '../model/input-error';
import type { MachineCode } from '../model/profile';

const MNEMONIC_WIDTH = 8;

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
  formatter.firstOperandCharIndex = MNEMONIC_WIDTH;

  const instructions: Instruction[] = [];
  while (decoder.canDecode) {
    const offset = decoder.position;
    const instruction = decoder.decode();
    instructions.push({ offset, text: textOf(instruction, formatter, bytes.length) });
    instruction.free();
  }
  // These live in WebAssembly memory, which no garbage collector looks after.
  decoder.free();
  formatter.free();
  return instructions;
}

function textOf(instruction: Decoded, formatter: Formatter, codeLength: number): string {
  const isBranch = instruction.op0Kind === OpKind.NearBranch64;
  if (isBranch && instruction.nearBranchTarget >= codeLength) {
    return `${formatter.formatMnemonic(instruction).padEnd(MNEMONIC_WIDTH)}<other code>`;
  }
  return formatter.format(instruction);
}
