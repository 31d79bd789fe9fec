package lsp

import (
	"slices"
	"strings"
)

type clientCapabilities struct {
	Workspace struct {
		InlayHint struct {
			RefreshSupport bool `json:"refreshSupport"`
		} `json:"inlayHint"`
		DidChangeWatchedFiles struct {
			DynamicRegistration bool `json:"dynamicRegistration"`
		} `json:"didChangeWatchedFiles"`
	} `json:"workspace"`
	TextDocument struct {
		Hover struct {
			ContentFormat []string `json:"contentFormat"`
		} `json:"hover"`
		DocumentSymbol struct {
			Hierarchical bool `json:"hierarchicalDocumentSymbolSupport"`
		} `json:"documentSymbol"`
		PublishDiagnostics struct {
			RelatedInformation bool `json:"relatedInformation"`
		} `json:"publishDiagnostics"`
	} `json:"textDocument"`
}

// adapt returns the answer to a request about a document in a form that the client has said it can show.
func (c *clientCapabilities) adapt(answer any, uri string) any {
	switch a := answer.(type) {
	case *hover:
		if a != nil && !slices.Contains(c.TextDocument.Hover.ContentFormat, "markdown") {
			lines := slices.DeleteFunc(strings.Split(a.Contents.Value, "\n"), func(line string) bool { return strings.HasPrefix(line, "```") })
			return &hover{markup{"plaintext", strings.Join(lines, "\n")}}
		}
	case []documentSymbol:
		if !c.TextDocument.DocumentSymbol.Hierarchical {
			return flatSymbols(a, uri, "")
		}
	}
	return answer
}

func flatSymbols(symbols []documentSymbol, uri, container string) (flat []symbolInformation) {
	for _, s := range symbols {
		flat = append(append(flat, symbolInformation{s.Name, s.Kind, location{uri, s.Range}, container}), flatSymbols(s.Children, uri, s.Name)...)
	}
	return flat
}

// diagnostics returns a list that is not nil, with only what the client can show.
func (c *clientCapabilities) diagnostics(list []diagnostic) []diagnostic {
	list = append([]diagnostic{}, list...)
	for i := range list {
		if !c.TextDocument.PublishDiagnostics.RelatedInformation {
			list[i].Related = nil
		}
	}
	return list
}
