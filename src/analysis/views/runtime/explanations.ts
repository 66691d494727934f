/** V8's own terms in plain words. The first pattern that matches is used. */
type Glossary = [pattern: RegExp, explanation: string][];

const ENTRY_POINTS: Glossary = [
  [/^RegExp: /, 'Running this regular expression'],
  [/JsonParse/, 'JSON.parse'],
  [/JsonStringify/, 'JSON.stringify'],
  [/(Load|Store|Has|Define).*IC_Miss/, 'A property access met an object shape it had not seen'],
  [/IC_Slow/, 'A property access that V8 cannot cache'],
  [/(Get|Set|Has)\w*Property|DefineKeyedOwn/, 'A property looked up or set by the slow route'],
  [/DeleteProperty/, 'delete, which can turn an object into a slow dictionary'],
  [/Allocate\w*Generation/, 'Allocating memory, with any garbage collection that it set off'],
  [/StackGuard|BudgetInterrupt/, 'A pause for V8 to optimise code or collect garbage'],
  [/Deoptimi[sz]/, 'Throwing optimised code away'],
  [/CompileLazy/, 'Compiling a function at its first call'],
  [/Optimi[sz]e(d|Job)|CompileBaseline|OSR/, 'Compiling a hot function into faster code'],
  [/CompileFunction|ContextifyScript::New|ModuleWrap::New/, 'Compiling a module as it loads'],
  [/RegExp/, 'Compiling or running a regular expression'],
  [/Flatten|StringCharCodeAt/, 'Copying a string that was built from pieces into one block'],
  [/StringSplit/, 'String.prototype.split'],
  [/StringReplace/, 'String.prototype.replace'],
  [/StringEqual|StringCompare|StringLessThan/, 'Comparing strings'],
  [/LocaleCompare|Collator/, 'Comparing strings by locale'],
  [/InternalizeString/, 'Making a string usable as a property name'],
  [/NumberToString|DoubleTo/, 'Turning a number into text'],
  [/StringToNumber|StringParse(Int|Float)/, 'Turning text into a number'],
  [/GrowArrayElements/, 'Growing an array'],
  [/Array(Splice|Shift|Unshift)/, 'Moving the elements of an array'],
  [/ArrayConcat/, 'Array.prototype.concat'],
  [/(Map|Set|OrderedHash\w+)(Grow|Shrink)/, 'Resizing a Map or a Set'],
  [/WeakCollection/, 'Changing a WeakMap or a WeakSet'],
  [/Object(Keys|Values|Entries)|ForIn/, 'Listing the properties of an object'],
  [/ObjectAssign|(Copy|Set)DataProperties|CloneObject/, 'Copying properties, as spread does'],
  [/ObjectDefineProperty/, 'Object.defineProperty'],
  [/Create(Object|Array)Literal/, 'Building an object or array literal by the slow route'],
  [/ErrorConstructor|CaptureStackTrace/, 'Making an Error, mostly to capture its stack'],
  [/Runtime_(Re)?Throw|Unwind/, 'Throwing an exception'],
  [/CallSite/, "Formatting an error's stack"],
  [/ArrayLengthSetter/, 'Setting the length of an array'],
  [/SetPrototypeOf/, 'Object.setPrototypeOf, which also slows later property accesses'],
  [/NewObject|ObjectCreate/, 'Making an object by the slow route'],
  [/NewClosure|BlockContext/, 'Making a closure or the scope that it keeps'],
  [/AddDictionaryProperty|CreateDataProperty/, 'Adding a property by the slow route'],
  [/DefineClass/, 'Defining a class'],
  [/(Map|Set)PrototypeClear/, 'Clearing a Map or a Set'],
  [/DateCurrentTime/, 'Date.now'],
  [/^node::Env[GS]etter/, 'Reading or writing process.env'],
  [/SyncProcessRunner/, 'Waiting for execSync or spawnSync'],
  [/BigInt/, 'BigInt arithmetic'],
  [/Builtin_Date/, 'Working with a Date'],
  [/ArrayBufferConstructor/, 'Allocating an ArrayBuffer'],
  [/^node::fs::/, 'A file system call'],
  [/^node::crypto::/, 'Cryptography'],
  [/^node::Buffer::/, 'Working with a Buffer'],
  [/^node::StreamBase::/, 'Reading or writing a socket or a pipe'],
  [/HandleApi/, 'A call into Node or an addon'],
];

const DEOPT_REASONS: Glossary = [
  [/insufficient type feedback/i, 'this code had never run when the function was optimised'],
  [/wrong map|deprecated map/i, 'an object had another shape than before'],
  [/not a smi/i, 'a value was not a small integer, as it had always been'],
  [/^smi$/i, 'a value was a small integer where an object was expected'],
  [/not a (heap )?number/i, 'a value was not a number, as it had always been'],
  [/not a string/i, 'a value was not a string, as it had always been'],
  [/not an array index/i, 'a key was not an array index, as it had always been'],
  [/^not a|wrong instance type/i, 'a value had another type than before'],
  [/overflow/i, 'integer arithmetic left the range of small integers'],
  [/lost precision|^NaN$/i, 'integer arithmetic gave a fraction, a large number or NaN'],
  [/minus zero/i, 'integer arithmetic gave −0'],
  [/division by zero/i, 'an integer was divided by zero'],
  [/out of bounds/i, 'an index was outside its array or string'],
  [/hole/i, 'an array had a gap at this index'],
  [/call target|feedback cell/i, 'another function than before was called here'],
  [/wrong name/i, 'a computed property had another name than before'],
  [/wrong value/i, 'a value that had been constant changed'],
  [/enum indices/i, 'the object of a for…in loop had another shape than before'],
  [/prototype/i, 'a prototype was changed'],
  [/constness/i, 'a property that had never been reassigned was'],
  [/tenuring/i, 'V8 changed where it allocates these objects, through no fault of the code'],
  [/weak objects/i, 'an object that it relied on was garbage collected'],
  [/dependen|lazy|unknown/i, 'something that it relied on changed while it ran'],
];

function lookUp(glossary: Glossary, term: string): string | null {
  return glossary.find(([pattern]) => pattern.test(term))?.[1] ?? null;
}

export function explainEntryPoint(name: string): string | null {
  return lookUp(ENTRY_POINTS, name);
}

/** Completes "V8 threw away optimised code because…". */
export function explainDeopt(reason: string): string {
  return lookUp(DEOPT_REASONS, reason) ?? 'an assumption that it was built on no longer held';
}
