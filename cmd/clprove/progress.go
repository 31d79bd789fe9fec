package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/clprove/clprove/internal/ui/render"
)

const (
	// refresh is how often results are passed on. Writing each at once would cost more than settling a small claim.
	refresh = 50 * time.Millisecond
	// quietTime is how long work may take before it has to say how far it is.
	quietTime = time.Second
	// logPeriod is the time between lines of progress where they cannot overwrite each other.
	logPeriod = 30 * time.Second
)

// A progress streams results to stdout, and says on stderr how far long work has come.
type progress struct {
	term  *terminal
	began time.Time

	mutex       sync.Mutex
	timer       *time.Timer // nil once stopped
	pending     *bufio.Writer
	done, total int
	due         time.Duration // when to speak next
	showing     bool          // a line of progress stands on the terminal
}

// startProgress begins work on a number of claims. Call stop before printing anything else.
func (t *terminal) startProgress(total int) *progress {
	p := &progress{term: t, began: time.Now(), total: total, due: quietTime, pending: bufio.NewWriterSize(t.stdout, 32<<10)}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer = time.AfterFunc(refresh, p.tick)
	return p
}

// advance counts one claim, and prints what write has to say of it.
func (p *progress) advance(write func(io.Writer)) {
	var text bytes.Buffer
	write(&text)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done++
	p.erase()
	p.pending.Write(text.Bytes())
}

func (p *progress) tick() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(refresh)
	p.pending.Flush()
	elapsed := time.Since(p.began)
	if elapsed < p.due {
		return
	}
	line := fmt.Sprintf("working for %v", elapsed.Truncate(time.Second))
	if p.total > 1 {
		line += fmt.Sprintf(": %d of %d claims done", p.done, p.total)
	}
	p.showing = render.IsTerminal(p.term.stderr)
	if p.showing {
		fmt.Fprintf(p.term.stderr, "\r%s", line)
	} else {
		fmt.Fprintln(p.term.stderr, line)
		p.due += logPeriod
	}
}

func (p *progress) erase() {
	const widest = 60
	if p.showing {
		fmt.Fprintf(p.term.stderr, "\r%*s\r", widest, "")
		p.showing = false
	}
}

// stop ends the progress, and returns the first error in writing results.
func (p *progress) stop() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer.Stop()
	p.timer = nil
	p.erase()
	return p.pending.Flush()
}
