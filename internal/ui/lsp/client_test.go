package lsp

import (
	"context"
	"encoding/json"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/clprove/clprove"
)

// A client plays the editor, over the wire format.
type client struct {
	testing.TB
	conn    *jsonrpc2.Conn
	dir     string
	texts   map[string]string
	version int
	news    chan news
	orderly chan bool
}

// news is a status, with the diagnostics that came just before it.
type news struct {
	status
	list []diagnostic
}

func connect(t testing.TB) *client {
	c := &client{TB: t, dir: filepath.Join(t.TempDir(), "my côntracts"), texts: map[string]string{}, news: make(chan news, 1000), orderly: make(chan bool, 1)}
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		c.orderly <- Serve(t.Context(), theirs, theirs, clprove.Options{Timeout: time.Hour, Workers: 2})
	}()
	var last publishedDiagnostics
	c.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.HandlerWithError(func(_ context.Context, _ *jsonrpc2.Conn, r *jsonrpc2.Request) (any, error) {
			if r.Method != "clprove/status" {
				last = publishedDiagnostics{}
				return nil, json.Unmarshal(*r.Params, &last)
			}
			n := news{list: last.Diagnostics}
			err := json.Unmarshal(*r.Params, &n.status)
			c.news <- n
			return nil, err
		}))
	var able params
	able.Capabilities.TextDocument.Hover.ContentFormat = []string{"markdown"}
	able.Capabilities.TextDocument.DocumentSymbol.Hierarchical = true
	able.Capabilities.TextDocument.PublishDiagnostics.RelatedInformation = true
	c.must(c.conn.Call(t.Context(), "initialize", able, nil))
	return c
}

func (c *client) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *client) about(name string) (p params) {
	p.TextDocument.URI, p.TextDocument.Version = uriOf(filepath.Join(c.dir, name)), c.version
	return p
}

func (c *client) open(name, text string) {
	c.version++
	p := c.about(name)
	p.TextDocument.Text, c.texts[name] = text, text
	c.must(c.conn.Notify(c.Context(), "textDocument/didOpen", p))
}

// find returns where some text first stands in a file.
func (c *client) find(name, part string) textRange {
	c.Helper()
	before, _, found := strings.Cut(c.texts[name], part)
	if !found {
		c.Fatalf("%s has no %q", name, part)
	}
	end := func(text string) position {
		return position{strings.Count(text, "\n"), len(utf16.Encode([]rune(text[strings.LastIndex(text, "\n")+1:])))}
	}
	return textRange{end(before), end(before + part)}
}

func (c *client) replace(name, old, text string) {
	c.version++
	p := c.about(name)
	p.ContentChanges = []change{{new(c.find(name, old)), text}}
	c.texts[name] = strings.Replace(c.texts[name], old, text, 1)
	c.must(c.conn.Notify(c.Context(), "textDocument/didChange", p))
}

func (c *client) await(name string, wanted func(news) bool) news {
	c.Helper()
	var last news
	for deadline := time.After(time.Minute); ; {
		select {
		case last = <-c.news:
			if last.URI == c.about(name).TextDocument.URI && wanted(last) {
				return last
			}
		case <-deadline:
			c.Fatalf("the news on %s has not come; the last was %+v", name, last)
		}
	}
}

// settled waits for the end of the work on the last change, and demands its summary.
func (c *client) settled(name, want string) news {
	c.Helper()
	n := c.await(name, func(n news) bool { return n.Settled && n.Version == c.version })
	if n.Text != want {
		c.Fatalf("%s: %s, want %s\n%+v", name, n.Text, want, n.list)
	}
	return n
}

// ask makes a request with the cursor at the start of some text.
func ask[T any](c *client, method, name, at string) (result T) {
	c.Helper()
	p := c.about(name)
	p.Position, p.Range.End.Line = c.find(name, at).Start, 1<<30
	c.must(c.conn.Call(c.Context(), method, p, &result))
	return result
}

func (c *client) contains(text string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.Errorf("no %q in\n%s", part, text)
		}
	}
}
