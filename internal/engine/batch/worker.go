package batch

import (
	"sync"

	"github.com/clprove/clprove/internal/engine/decide"
	"github.com/clprove/clprove/internal/engine/search"
	"github.com/clprove/clprove/smt"
)

// A worker is what one claim at a time may use: a Z3 session, and a decider for the file last worked on.
type worker struct {
	solver  *smt.Session
	unit    *unit
	decider *decide.Decider
	draft   search.Draft // for proofs that nobody will read
}

func (w *worker) deciderFor(u *unit) (decider *decide.Decider, err error) {
	if w.unit != u {
		if decider, err = decide.New(u.Module.Laws, w.solver); err != nil {
			return nil, err
		}
		w.unit, w.decider = u, decider
	}
	return w.decider, nil
}

// A workerPool keeps idle workers, so that Z3 starts once for each core and not for each claim.
type workerPool struct {
	config smt.Config
	mutex  sync.Mutex
	idle   []*worker
	closed bool
}

func (p *workerPool) take() *worker {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return &worker{solver: smt.New(p.config)}
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return w
}

func (p *workerPool) put(w *worker) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		w.solver.Close()
	} else {
		p.idle = append(p.idle, w)
	}
}

func (p *workerPool) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, w := range p.idle {
		w.solver.Close()
	}
	p.idle, p.closed = nil, true
}
