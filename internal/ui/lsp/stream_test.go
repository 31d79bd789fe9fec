package lsp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

func TestMalformedJSONIsAnsweredAndPassedOver(t *testing.T) {
	var in, out strings.Builder
	for _, body := range []string{`{"id": 1, "method": `, `[]]`, `{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}`} {
		fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	var request jsonrpc2.Request
	if err := newStream(strings.NewReader(in.String()), &out).ReadObject(&request); err != nil || request.Method != "shutdown" {
		t.Errorf("read %q, %v", request.Method, err)
	}
	if strings.Count(out.String(), `"code":-32700`) != 2 {
		t.Errorf("the replies are %s", out.String())
	}
}

func TestAPlainClientGetsPlainAnswers(t *testing.T) {
	var plain clientCapabilities
	if got := plain.adapt(&hover{markup{"markdown", "```cl\nO(a)\n```"}}, "").(*hover).Contents; got != (markup{"plaintext", "O(a)"}) {
		t.Errorf("the hover is %v", got)
	}
	flat := plain.adapt([]documentSymbol{{Name: "k", Children: []documentSymbol{{Name: "c"}}}}, "file:///a.cl").([]symbolInformation)
	if len(flat) != 2 || flat[1].Container != "k" || flat[1].Location.URI != "file:///a.cl" {
		t.Errorf("the symbols are %v", flat)
	}
	if got := plain.diagnostics([]diagnostic{{Related: []related{{}}}}); got[0].Related != nil {
		t.Errorf("the diagnostics are %v", got)
	}
}

func TestARequestOutlivesChangesToOtherFiles(t *testing.T) {
	c := connect(t)
	c.open("lib.cl", "action a")
	c.open("a.cl", "import \"lib.cl\"\ntheorem t: O(a) => P(a)")
	for range 50 {
		call, err := c.conn.DispatchCall(t.Context(), "textDocument/documentSymbol", c.about("a.cl"))
		c.must(err)
		c.open("lib.cl", "action a")
		c.must(c.conn.Notify(t.Context(), "textDocument/didSave", c.about("a.cl")))
		c.must(call.Wait(t.Context(), new([]documentSymbol)))
	}
}
