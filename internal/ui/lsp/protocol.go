package lsp

// The part of the Language Server Protocol, version 3.17, that the server speaks.

// A position counts lines and UTF-16 code units, both from 0.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

// params has the parameters of every method. Each fills in a few.
type params struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int    `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	Position       position  `json:"position"`
	Range          textRange `json:"range"`
	ContentChanges []change  `json:"contentChanges"`
	Changes        []struct {
		URI string `json:"uri"`
	} `json:"changes"`
	Context struct {
		IncludeDeclaration bool `json:"includeDeclaration"`
	} `json:"context"`
	Capabilities clientCapabilities `json:"capabilities"`
}

type change struct {
	Range *textRange `json:"range,omitempty"` // nil for the whole text
	Text  string     `json:"text"`
}

const initializeResult = `{"serverInfo": {"name": "clprove"}, "capabilities": {
	"positionEncoding": "utf-16",
	"textDocumentSync": {"openClose": true, "change": 2, "save": true},
	"completionProvider": {"triggerCharacters": ["."]},
	"hoverProvider": true, "definitionProvider": true, "referencesProvider": true,
	"documentSymbolProvider": true, "documentFormattingProvider": true, "inlayHintProvider": true}}`

const watchSources = `{"registrations": [{"id": "sources", "method": "workspace/didChangeWatchedFiles",
	"registerOptions": {"watchers": [{"globPattern": "**/*.{cl,rcl}"}]}}]}`

// The protocol's own error codes.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
	codeModified       = -32801
)

type severity int

const (
	severityError   severity = 1
	severityWarning severity = 2
)

type diagnostic struct {
	Range    textRange `json:"range"`
	Severity severity  `json:"severity"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Related  []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publishedDiagnostics struct {
	URI         string       `json:"uri"`
	Version     int          `json:"version"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type hover struct {
	Contents markup `json:"contents"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

type inlayHint struct {
	Position    position `json:"position"`
	Label       string   `json:"label"`
	PaddingLeft bool     `json:"paddingLeft"`
}

type completionKind int

const (
	completeFunction completionKind = 3
	completeField    completionKind = 5
	completeVariable completionKind = 6
	completeClass    completionKind = 7
	completeModule   completionKind = 9
	completeKeyword  completionKind = 14
	completeRule     completionKind = 18
	completeMember   completionKind = 20
	completeEvent    completionKind = 23
)

type completionItem struct {
	Label         string         `json:"label"`
	Kind          completionKind `json:"kind"`
	Detail        string         `json:"detail,omitempty"`
	Documentation string         `json:"documentation,omitempty"`
}

type symbolKind int

const (
	symbolModule   symbolKind = 2
	symbolField    symbolKind = 8
	symbolFunction symbolKind = 12
	symbolBoolean  symbolKind = 17
	symbolStruct   symbolKind = 23
)

type documentSymbol struct {
	Name           string           `json:"name"`
	Detail         string           `json:"detail,omitempty"`
	Kind           symbolKind       `json:"kind"`
	Range          textRange        `json:"range"`
	SelectionRange textRange        `json:"selectionRange"`
	Children       []documentSymbol `json:"children,omitempty"`
}

type symbolInformation struct {
	Name      string     `json:"name"`
	Kind      symbolKind `json:"kind"`
	Location  location   `json:"location"`
	Container string     `json:"containerName,omitempty"`
}

// status is the notification clprove/status, which follows each batch of diagnostics.
type status struct {
	URI     string `json:"uri"`
	Version int    `json:"version"`
	Text    string `json:"text"`
	Settled bool   `json:"settled"` // nothing more will come for this version
	Reused  int    `json:"reused"`  // verdicts that were known from an earlier version
}

// goals is the answer to the request clprove/goals.
type goals struct {
	Text string `json:"text"`
}
