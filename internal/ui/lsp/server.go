// Package lsp is a language server for .cl files. It checks each buffer as it
// is typed, and remembers each verdict for as long as what it rests on is unchanged.
package lsp

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/bailout"
)

// A server's messages arrive on one goroutine, which alone touches the fields above the mutexes.
type server struct {
	ctx     context.Context
	options clprove.Options
	exit    func()

	client            clientCapabilities
	started, shutDown bool
	open              map[string]*revision // by path
	requests          sync.Map             // jsonrpc2.ID to the function that cancels it
	working           sync.WaitGroup

	// publishing keeps the diagnostics of a stale revision from overtaking those of the next.
	publishing sync.Mutex
	handling   sync.Mutex // lets Serve wait for the last message
}

// Serve answers a client until it says exit or hangs up, or ctx ends. It
// reports whether the client had asked to shut down first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options clprove.Options) (orderly bool) {
	ctx, cancel := context.WithCancel(ctx)
	s := &server{ctx: ctx, options: options, exit: cancel, open: map[string]*revision{}}
	conn := jsonrpc2.NewConn(ctx, newStream(in, out), s)
	select {
	case <-ctx.Done():
	case <-conn.DisconnectNotify():
	}
	cancel()
	s.handling.Lock()
	defer s.handling.Unlock()
	s.working.Wait() // so that no Z3 is left behind
	return s.shutDown
}

// Handle takes one message. Replies fail only once the client has gone, which ends [Serve].
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) {
	s.handling.Lock()
	defer s.handling.Unlock()
	refuse := func(code int64, message string) {
		if !request.Notif {
			conn.ReplyWithError(ctx, request.ID, &jsonrpc2.Error{Code: code, Message: message})
		}
	}
	var p struct {
		params
		ID jsonrpc2.ID `json:"id"`
	}
	switch query := queryFor(request.Method); {
	case s.ctx.Err() != nil:
	case request.Method == "exit":
		s.exit()
	case request.Params != nil && json.Unmarshal(*request.Params, &p) != nil:
		refuse(jsonrpc2.CodeInvalidParams, "these are not the parameters of "+request.Method)
	case request.Method == "initialize" && !s.started:
		s.client, s.started = p.Capabilities, true
		conn.Reply(ctx, request.ID, json.RawMessage(initializeResult))
	case !s.started:
		refuse(codeNotInitialized, "initialize comes first")
	case s.shutDown:
		refuse(jsonrpc2.CodeInvalidRequest, "the server has shut down")
	case request.Method == "shutdown":
		s.shutDown = true
		conn.Reply(ctx, request.ID, nil)
	case request.Method == "$/cancelRequest":
		if cancel, running := s.requests.Load(p.ID); running {
			cancel.(context.CancelFunc)()
		}
	case request.Notif:
		s.notice(conn, request.Method, p.params)
	case query == nil:
		refuse(jsonrpc2.CodeMethodNotFound, "there is no method "+request.Method)
	case s.open[pathOf(p.TextDocument.URI)] == nil:
		refuse(jsonrpc2.CodeInvalidParams, p.TextDocument.URI+" is not open")
	default:
		s.answer(conn, request.ID, s.open[pathOf(p.TextDocument.URI)], query, p.params)
	}
}

// A query answers a request about one revision, with a value for JSON.
type query func(context.Context, *loaded, params) any

func queryOf[T any](f func(*loaded, context.Context, params) T) query {
	return func(ctx context.Context, l *loaded, p params) any { return f(l, ctx, p) }
}

func queryFor(method string) query {
	switch method {
	case "textDocument/hover":
		return queryOf((*loaded).hover)
	case "textDocument/definition":
		return queryOf((*loaded).definition)
	case "textDocument/references":
		return queryOf((*loaded).references)
	case "textDocument/completion":
		return queryOf((*loaded).completion)
	case "textDocument/documentSymbol":
		return queryOf((*loaded).symbols)
	case "textDocument/formatting":
		return queryOf((*loaded).formatting)
	case "textDocument/inlayHint":
		return queryOf((*loaded).inlayHints)
	case "clprove/goals":
		return queryOf((*loaded).goals)
	}
	return nil
}

// answer runs a query beside the messages that follow, any of which may cancel it.
func (s *server) answer(conn *jsonrpc2.Conn, id jsonrpc2.ID, r *revision, q query, p params) {
	ctx, cancel := context.WithCancel(r.text.ctx)
	s.requests.Store(id, cancel)
	s.working.Go(func() {
		defer cancel()
		var result any
		fault := guarded(func() {
			if ctx.Err() == nil { // or each keystroke of a burst would have its text elaborated
				result = s.client.adapt(q(ctx, r.load(), p), r.uri)
			}
		})
		s.requests.Delete(id)
		switch {
		case fault != nil:
			conn.ReplyWithError(s.ctx, id, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fault.Error()})
		case r.text.ctx.Err() != nil:
			conn.ReplyWithError(s.ctx, id, &jsonrpc2.Error{Code: codeModified, Message: "the text has changed"})
		case ctx.Err() != nil:
			conn.ReplyWithError(s.ctx, id, &jsonrpc2.Error{Code: codeCancelled, Message: "cancelled"})
		default:
			conn.Reply(s.ctx, id, result)
		}
	})
}

// guarded keeps a fault on one text from ending the editor's session.
func guarded(f func()) (err error) {
	defer bailout.Contain(func(fault error) { err = fault })
	f()
	return nil
}

func (s *server) notice(conn *jsonrpc2.Conn, method string, p params) {
	uri, version := p.TextDocument.URI, p.TextDocument.Version
	path := pathOf(uri)
	switch last := s.open[path]; {
	case method == "initialized" && s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration:
		conn.DispatchCall(s.ctx, "client/registerCapability", json.RawMessage(watchSources))
	case method == "workspace/didChangeWatchedFiles":
		for _, c := range p.Changes {
			if path := pathOf(c.URI); s.open[path] == nil {
				s.reviseImporters(conn, path)
			}
		}
	case method == "textDocument/didOpen":
		s.revise(conn, newBuffer(uri, p.TextDocument.Text), version, &knowledge{})
		s.reviseImporters(conn, path)
	case last == nil:
	case method == "textDocument/didChange":
		raw := last.raw
		for _, c := range p.ContentChanges {
			raw = edit(raw, c)
		}
		s.revise(conn, newBuffer(uri, raw.Text), version, last.known)
		s.reviseImporters(conn, path)
	case method == "textDocument/didSave":
		if last.known.forgetUndecided() || last.imports() {
			s.revise(conn, last.buffer, last.version, last.known)
		}
	case method == "textDocument/didClose":
		last.text.end()
		delete(s.open, path)
		s.publishing.Lock()
		conn.Notify(s.ctx, "textDocument/publishDiagnostics", publishedDiagnostics{uri, last.version, []diagnostic{}})
		s.publishing.Unlock()
		s.reviseImporters(conn, path)
	}
}

// revise stops the work on a file's last revision, and starts that on a new one.
func (s *server) revise(conn *jsonrpc2.Conn, b *buffer, version int, m *knowledge) {
	buffers := map[string]*buffer{}
	for path, r := range s.open {
		buffers[path] = r.buffer
	}
	// A request stays good while its own text does, whatever happens to other files.
	var text lifetime
	if last := s.open[b.source.Name]; last != nil && last.buffer == b {
		last.cancel()
		text = last.text
	} else if text.ctx, text.end = context.WithCancel(s.ctx); last != nil {
		last.text.end()
	}
	r := newRevision(text, b, version, buffers, m, s.options)
	s.open[b.source.Name] = r
	s.working.Go(func() {
		r.check(func(list []diagnostic, now status) {
			s.publishing.Lock()
			defer s.publishing.Unlock()
			if r.ctx.Err() != nil {
				return
			}
			now.URI, now.Version = b.uri, version
			conn.Notify(s.ctx, "textDocument/publishDiagnostics", publishedDiagnostics{b.uri, version, s.client.diagnostics(list)})
			conn.Notify(s.ctx, "clprove/status", now)
			if s.client.Workspace.InlayHint.RefreshSupport {
				conn.DispatchCall(s.ctx, "workspace/inlayHint/refresh", nil)
			}
		})
	})
}

func (s *server) reviseImporters(conn *jsonrpc2.Conn, changed string) {
	for path, r := range s.open {
		if path != changed && r.mayRead(changed) {
			s.revise(conn, r.buffer, r.version, r.known)
		}
	}
}
