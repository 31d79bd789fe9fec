package serve

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/report"
	"github.com/clprove/clprove/syntax"
)

// pollEvery is how often the files are looked at. Editors save in too many ways for notifications to be simpler.
const pollEvery = 40 * time.Millisecond

// A revision is the file as it was last saved, with what has been found of it so far.
type revision struct {
	file     *clprove.File // nil if it has never been free of mistakes
	mistakes string
	stale    bool // the file is an earlier one, since the present text has mistakes
	findings report.Findings
	total    int // how many findings there will be
}

// A project follows a file, its imports and its logs.
type project struct {
	config  *Config
	changes *changes
	seen    map[string]os.FileInfo // by path; nil for one that is missing

	mu     sync.Mutex
	latest *revision
	cancel context.CancelFunc // of the work on the latest revision
}

func (p *project) current() revision {
	p.mu.Lock()
	defer p.mu.Unlock()
	rev := *p.latest
	rev.findings.Contracts = slices.Clone(rev.findings.Contracts)
	return rev
}

func (p *project) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cancel != nil {
		p.cancel()
	}
}

func (p *project) update(change func()) {
	p.mu.Lock()
	change()
	p.mu.Unlock()
	p.changes.announce()
}

func (p *project) follow(ctx context.Context) {
	for tick := time.Tick(pollEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			if p.changed() {
				p.reload(ctx)
			}
		}
	}
}

func (p *project) changed() bool {
	for path, old := range p.seen {
		now, _ := os.Stat(path)
		if (now == nil) != (old == nil) || now != nil && !(os.SameFile(now, old) && now.Size() == old.Size() && now.ModTime().Equal(old.ModTime())) {
			return true
		}
	}
	return false
}

// notice starts to follow a path. It is called before the file is read, so that no save is missed.
func (p *project) notice(path string) {
	if _, known := p.seen[path]; !known {
		p.seen[path], _ = os.Stat(path)
	}
}

func (p *project) reload(ctx context.Context) {
	p.stop()
	p.seen = map[string]os.FileInfo{}
	for _, path := range append([]string{p.config.Path}, p.config.Logs...) {
		p.notice(path)
	}
	loader := clprove.NewLoader()
	loader.Read = func(path string) (*syntax.Source, error) {
		p.notice(path)
		return syntax.ReadFile(path)
	}
	rev := &revision{}
	module, err := loader.Load(p.config.Path)
	if err == nil {
		rev.file, err = clprove.NewFile(module)
	}
	if err != nil {
		if p.latest != nil {
			*rev = p.current()
		}
		rev.mistakes, rev.stale, rev.findings.Awaited = err.Error(), true, 0
		p.update(func() { p.latest = rev })
		return
	}
	rev.findings.Module, rev.total = module, len(rev.file.Claims)+len(module.Contracts)+min(len(p.config.Logs), 1)
	rev.findings.Awaited = rev.total
	for _, c := range module.Contracts {
		rev.findings.Contracts = append(rev.findings.Contracts, report.Contract{Report: clprove.ConflictReport{Contract: c}, Awaited: true})
	}
	ctx, cancel := context.WithCancel(ctx)
	p.update(func() { p.latest, p.cancel = rev, cancel })
	go p.judge(ctx, rev)
}

// judge fills in the findings of a revision as they arrive.
func (p *project) judge(ctx context.Context, rev *revision) {
	found, module := &rev.findings, rev.file.Module
	complain := func(err error) {
		if err != nil {
			p.update(func() { rev.mistakes += err.Error() + "\n" })
		}
	}
	if len(p.config.Logs) > 0 {
		watch, done, err := p.config.Watch(module, true)
		var log *report.Log
		if err == nil {
			log, err = report.Follow(ctx, watch, p.config.Settings)
			done()
		}
		complain(err)
		p.update(func() { found.Log, found.Awaited = log, found.Awaited-1 })
	}
	options := p.config.Options
	options.OnResult = func(r clprove.Result) {
		p.update(func() { found.Results, found.Awaited = append(found.Results, r), found.Awaited-1 })
	}
	var claims sync.WaitGroup
	claims.Go(func() {
		_, err := clprove.Check(ctx, []*clprove.File{rev.file}, options)
		complain(err)
	})
	for i, c := range module.Contracts {
		analysed := report.Analyse(ctx, module, c, p.config.Options)
		p.update(func() { found.Contracts[i], found.Awaited = analysed, found.Awaited-1 })
	}
	claims.Wait()
	p.update(func() { found.Awaited = 0 })
}
