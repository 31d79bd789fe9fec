// Connects VS Code to `clprove lsp`, and keeps a pane with the goals at the cursor.
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

const paneUri = vscode.Uri.parse('clprove-goals:Goals');
let client;

exports.activate = async (context) => {
  const settings = vscode.workspace.getConfiguration('clprove');
  const java = settings.get('java') ? [{ language: 'java', scheme: 'file' }] : [];
  client = new LanguageClient(
    'clprove',
    { command: settings.get('path'), args: ['lsp', '--timeout', settings.get('timeout')] },
    { documentSelector: [{ language: 'clprove', scheme: 'file' }, { language: 'clprove', scheme: 'untitled' }, ...java] },
  );

  const bar = vscode.window.createStatusBarItem();
  bar.command = 'clprove.goals';
  const statuses = new Map();
  const paneChanged = new vscode.EventEmitter();
  let paneText = '';
  let request = new vscode.CancellationTokenSource();

  async function refresh() {
    const editor = vscode.window.activeTextEditor;
    if (!['clprove', java[0]?.language].includes(editor?.document.languageId ?? '')) return bar.hide();
    const at = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    bar.text = `clprove: ${statuses.get(at.textDocument.uri) ?? '…'}`;
    bar.show();
    if (!vscode.window.visibleTextEditors.some((e) => e.document.uri.scheme === paneUri.scheme)) return;
    request.cancel();
    request = new vscode.CancellationTokenSource();
    // A request fails when it is stale, and a newer one is then on its way.
    const goals = await client.sendRequest('clprove/goals', at, request.token).catch(() => null);
    if (goals) {
      paneText = goals.text;
      paneChanged.fire(paneUri);
    }
  }

  context.subscriptions.push(
    bar,
    client.onNotification('clprove/status', (status) => {
      statuses.set(status.uri, status.text);
      refresh();
    }),
    vscode.workspace.registerTextDocumentContentProvider(paneUri.scheme, {
      onDidChange: paneChanged.event,
      provideTextDocumentContent: () => paneText,
    }),
    vscode.commands.registerCommand('clprove.goals', async () => {
      await vscode.window.showTextDocument(paneUri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
      await refresh();
    }),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.window.onDidChangeTextEditorSelection((event) => event.textEditor.document.languageId === 'clprove' && refresh()),
  );
  await client.start();
};

exports.deactivate = () => client?.stop();
