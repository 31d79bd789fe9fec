// Runs the grammar in the TextMate engine of VS Code.
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const oniguruma = require('vscode-oniguruma');
const textmate = require('vscode-textmate');

const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm'))).then(() => oniguruma),
  loadGrammar: async () => require('./syntaxes/clprove.tmLanguage.json'),
});

async function tokenize(text) {
  const grammar = await registry.loadGrammar('source.clprove');
  const tokens = [];
  let stack = textmate.INITIAL;
  for (const line of text.split('\n')) {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    tokens.push(...result.tokens.map((t) => ({ text: line.slice(t.startIndex, t.endIndex).trim(), scope: t.scopes.at(-1) })));
  }
  return { tokens, depth: stack.depth };
}

for (const [text, part, scope] of [
  ['theorem ross: O(a)', 'theorem', 'storage.type'],
  ['theorem größe: O(a)', 'größe', 'entity.name.function'],
  ['  clause rent "Pay // now": O(a)', 'Pay // now', 'string.quoted'],
  ['always O(pay) within 3 days', 'O', 'support.function.norm'],
  ['always O(pay) within 3 days', 'within', 'keyword.control'],
  ['always O(pay) within 3 days', '3 days', 'constant.numeric'],
  ['O(pay) within 5 business days', '5 business days', 'constant.numeric'],
  ['O(pay) by 2027-03-31T14:30', '2027-03-31T14:30', 'constant.numeric.date'],
  ['[pay(?x)] x > 19.90', '?x', 'variable.parameter'],
  ['□(a ⇒ b)', '⇒', 'keyword.operator'],
  ['x: Real', 'Real', 'support.type'],
  ['/* one\ntheorem */ a', 'theorem', 'comment.block'],
  ['"open\nqed', 'qed', 'keyword.control'],
  ["forêt", 'forêt', 'source'],
  ["next'", "next'", 'source'],
  ['Order2', 'Order2', 'source'],
]) {
  test(`${part} in ${JSON.stringify(text)} is ${scope}`, async () => {
    const { tokens } = await tokenize(text);
    assert.ok(tokens.some((t) => t.text === part && t.scope.startsWith(scope)), JSON.stringify(tokens));
  });
}

test('no shipped file leaves a string or a comment open', async () => {
  for (const folder of ['examples', 'proofs', 'rules'].map((name) => path.join(__dirname, '../..', name))) {
    for (const name of fs.readdirSync(folder).filter((name) => name.endsWith('.cl'))) {
      assert.strictEqual((await tokenize(fs.readFileSync(path.join(folder, name), 'utf8'))).depth, 1, name);
    }
  }
});
