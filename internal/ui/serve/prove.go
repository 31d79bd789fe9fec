package serve

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/internal/ui/repl"
)

// patience is how long a request waits for a step, before the page says that it is at work.
const patience = 80 * time.Millisecond

// A prover keeps a session of the REPL for each claim that has been opened.
type prover struct {
	ctx     context.Context
	options clprove.Options
	changes *changes

	turn    chan struct{} // is full while a job has the proofs to itself
	running atomic.Pointer[context.CancelFunc]
	proofs  map[string]*proof
}

type proof struct {
	*repl.Session
	file          *clprove.File // as it was when the claim was opened
	said          strings.Builder
	mistake, news string
}

func byHand(c *spec.Claim) bool {
	return c.Kind == spec.Theorem && (c.Model == nil || c.Target != nil)
}

// begin starts a job that has the proofs to itself, unless another does not end within some patience.
func (p *prover) begin(job func(context.Context)) (done chan struct{}) {
	select {
	case p.turn <- struct{}{}:
	case <-time.After(patience):
		return nil
	}
	ctx, cancel := context.WithTimeout(p.ctx, cmp.Or(p.options.Timeout, clprove.DefaultTimeout))
	p.running.Store(&cancel)
	done = make(chan struct{})
	go func() {
		defer close(done)
		defer func() { p.running.Store(nil); cancel(); <-p.turn }()
		defer bailout.Contain(func(error) { clear(p.proofs) }) // they are opened anew, from the file
		job(ctx)
	}()
	return done
}

// ends reports whether a job ends within some patience. If it does not, pages hear of its end.
func (p *prover) ends(done chan struct{}) bool {
	if done == nil {
		return false
	}
	select {
	case <-done:
		return true
	case <-time.After(patience):
		go func() { <-done; p.changes.announce() }()
		return false
	}
}

func (p *prover) stop() bool {
	cancel := p.running.Load()
	if cancel != nil {
		(*cancel)()
	}
	return cancel != nil
}

func (p *prover) close() {
	p.stop()
	p.turn <- struct{}{}
	for _, one := range p.proofs {
		one.Close()
	}
}

// open returns the proof of a claim. It follows the file, unless it has steps that are not saved.
func (p *prover) open(ctx context.Context, file *clprove.File, name string) *proof {
	one := p.proofs[name]
	if one != nil && (one.file == file || one.Unsaved()) {
		return one
	}
	fresh := &proof{file: file}
	fresh.Session = repl.New(p.ctx, file, p.options, &fresh.said, render.Style{})
	fresh.execute(ctx, "open "+name)
	if one != nil {
		one.Close()
	}
	p.proofs[name] = fresh
	return fresh
}

// execute runs a line of the REPL, and keeps what it says beyond the goal, which the page shows anyway.
func (p *proof) execute(ctx context.Context, line string) {
	p.said.Reset()
	p.mistake = ""
	if err := p.Execute(ctx, line); err != nil && err != io.EOF {
		p.mistake = err.Error()
	}
	p.news, _, _ = strings.Cut("\n"+p.said.String(), "\ngoal 1 of ")
	p.news = strings.TrimSpace(p.news)
}

func (s *Server) proveStep(w http.ResponseWriter, r *http.Request) {
	rev, name, line := s.project.current(), r.FormValue("claim"), strings.TrimSpace(r.FormValue("line"))
	back, _ := strconv.Atoi(r.FormValue("back"))
	if rev.file == nil || !slices.Contains(provable(rev.file), name) {
		http.Error(w, "The file has no such theorem.", http.StatusNotFound)
		return
	}
	words := strings.Fields(line)
	done := s.prover.begin(func(ctx context.Context) {
		p := s.prover.open(ctx, rev.file, name)
		if a := p.Attempt(); a != nil && back > 0 && back <= len(nodesOf(a.Root)) {
			for node := nodesOf(a.Root)[back-1]; node.Step != "" && slices.Contains(nodesOf(a.Root), node) && ctx.Err() == nil; {
				if p.execute(ctx, "undo"); p.mistake != "" {
					break
				}
			}
		} else if r.PostForm.Has("discard") {
			p.execute(ctx, "open "+name)
		} else if len(words) > 0 && slices.Contains([]string{"open", "prove", "theorem", "quit"}, words[0]) {
			// These would drop the steps that are not saved, and part the page from its claim.
			p.news, p.mistake = "", "`"+words[0]+"` is for the REPL only; to go to another theorem, choose it above"
		} else {
			p.execute(ctx, line)
		}
	})
	if done == nil {
		s.redirect(w, r, address("prove", "claim", name, "refused", ""))
		return
	}
	s.prover.ends(done)
	s.redirect(w, r, address("prove", "claim", name))
}

func provable(file *clprove.File) (names []string) {
	for _, c := range file.Claims {
		if byHand(c) {
			names = append(names, c.Name)
		}
	}
	return names
}
