// Package serve is the workbench in a browser: the report on a file, kept up to
// date, with pages on which to try a contract, to prove by pointing and to see systems.
//
// Every page is made whole by templates. The script only fetches the page again when something has changed.
package serve

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/internal/ui/report"
)

var (
	//go:embed pages.html
	pageTemplates string
	//go:embed pages.css
	pageStyle string
	//go:embed pages.js
	pageScript string
)

// A Config says what to serve.
type Config struct {
	Path     string   // of the .cl file
	Logs     []string // paths, for noticing that they change
	Settings []string // the flags with which a log is judged
	Port     uint16   // or 0 for any that is free
	Options  clprove.Options
	// Watch returns the contracts of a module to follow, and if asked for them the open logs, which done closes.
	Watch func(module *clprove.Module, withLogs bool) (w clprove.Watch, done func(), err error)
}

// A Server serves one file on the loopback interface.
type Server struct {
	config    Config
	listener  net.Listener
	token     string
	templates *template.Template
	changes   changes
	project   project
	prover    prover
}

// Listen takes a port. Nothing is answered until [Server.Serve].
func Listen(config Config) (*Server, error) {
	templates, err := report.Templates()
	if err == nil {
		templates, err = templates.Funcs(template.FuncMap{"moreStyle": func() template.CSS { return template.CSS(pageStyle) }}).New("pages").Parse(pageTemplates)
	}
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", config.Port))
	if err != nil {
		return nil, err
	}
	s := &Server{config: config, listener: listener, token: rand.Text(), templates: templates}
	s.project.config, s.project.changes = &s.config, &s.changes
	s.prover = prover{options: config.Options, changes: &s.changes, turn: make(chan struct{}, 1), proofs: map[string]*proof{}}
	return s, nil
}

// Address returns the address of the first page. Whoever knows it can use the workbench.
func (s *Server) Address() string {
	return "http://" + s.listener.Addr().String() + "/" + s.token + "/"
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.page("report", s.reportPage))
	routes.HandleFunc("GET /try", s.page("try", s.tryPage))
	routes.HandleFunc("GET /run.jsonl", s.saveRun)
	routes.HandleFunc("GET /prove", s.page("prove", s.provePage))
	routes.HandleFunc("POST /prove", s.proveStep)
	routes.HandleFunc("GET /systems", s.page("systems", s.systemsPage))
	routes.HandleFunc("POST /stop", s.stop)
	routes.HandleFunc("GET /changes", s.changes.stream)
	routes.HandleFunc("GET /pages.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		io.WriteString(w, pageScript)
	})
	server := &http.Server{
		Handler: s.guarded(http.StripPrefix("/"+s.token, routes)), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	s.prover.ctx = ctx
	defer s.prover.close()
	s.project.reload(ctx)
	go s.project.follow(ctx)
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); ctx.Err() == nil {
		return err
	}
	return nil
}

// maxBody bounds a form. It holds one step of a proof.
const maxBody = 1 << 20

// guarded refuses other sites. Any page can send a request to a loopback port, or give that port a name of its own.
func (s *Server) guarded(next http.Handler) http.Handler {
	host := s.listener.Addr().String()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		origin := r.Header.Get("Origin")
		if r.Host != host || origin != "" && origin != "http://"+host || subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1 {
			http.Error(w, "Open the address that clprove serve has printed.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy",
			"default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		next.ServeHTTP(w, r)
	})
}

// A frame is what every page has around its own view, of which one is set.
type frame struct {
	Tab, File, Mistakes string
	Version             int
	Busy                string // what is being worked on
	Stale               bool   // the view is of the last text that had no mistake

	Report  *report.Page
	Try     *tryView
	Prove   *proveView
	Systems *systemsView

	redirect string // where to go instead
}

func (s *Server) page(tab string, fill func(*frame, *revision, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f := &frame{Tab: tab, File: filepath.Base(s.config.Path), Version: s.changes.version()}
		rev := s.project.current()
		if f.Mistakes = rev.mistakes; rev.findings.Awaited > 0 {
			f.Busy = fmt.Sprintf("Checking: %d of %d done.", rev.total-rev.findings.Awaited, rev.total)
		}
		if rev.file != nil {
			f.Stale = rev.stale
			fill(f, &rev, r)
		}
		if f.redirect != "" {
			s.redirect(w, r, f.redirect)
			return
		}
		var page strings.Builder
		if err := s.templates.ExecuteTemplate(&page, "frame", f); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		io.WriteString(w, render.Harmless(page.String()))
	}
}

func (s *Server) redirect(w http.ResponseWriter, r *http.Request, page string) {
	http.Redirect(w, r, "/"+s.token+"/"+page, http.StatusSeeOther)
}

func (s *Server) reportPage(f *frame, rev *revision, _ *http.Request) {
	rev.findings.Link = func(to report.Target) template.URL {
		switch r := to.Claim; {
		case to.Run != nil:
			t := trialOf(to.Run)
			for _, c := range rev.file.Module.Contracts {
				if len(rev.file.Module.Contracts) > 1 && slices.Contains(to.Of, c) {
					t.Contracts = append(t.Contracts, c.Name)
				}
			}
			return template.URL(t.address("try"))
		case r.Run != nil && len(r.Run.Steps) > 0:
			return template.URL(address("systems", "claim", r.Claim.Name))
		case byHand(r.Claim):
			return template.URL(address("prove", "claim", r.Claim.Name))
		}
		return ""
	}
	f.Report = report.NewPage(rev.findings)
}

func (s *Server) stop(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("tab") != "prove" || !s.prover.stop() {
		s.project.stop()
	}
	w.WriteHeader(http.StatusNoContent)
}

// address returns that of a page with some names and their values.
func address(page string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		query.Add(pairs[i], pairs[i+1])
	}
	return page + "?" + query.Encode()
}
