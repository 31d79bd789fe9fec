package logs

import (
	"context"
	"io"
	"iter"
	"time"

	"github.com/clprove/clprove/internal/trusted/monitor"
)

const (
	// batchSize makes handing entries over cost little beside reading them.
	batchSize = 512
	// batchesAhead is how far reading may be ahead of judging.
	batchesAhead = 4
)

// A batch is some entries with memory of their own, and what came after them.
type batch struct {
	entries []Entry
	actions []monitor.Action
	facts   []monitor.Fact
	values  []monitor.Value

	note  func() // tells the caller of something
	err   error
	fault any // a panic of the reader, which is the caller's to report
}

func (b *batch) add(from *Entry) {
	b.entries = append(b.entries, *from)
	e := &b.entries[len(b.entries)-1]
	keep := func(args []monitor.Value) []monitor.Value {
		b.values = append(b.values, args...)
		return b.values[len(b.values)-len(args):]
	}
	actions, facts := len(b.actions), len(b.facts)
	for _, a := range e.Done {
		b.actions = append(b.actions, monitor.Action{Name: a.Name, Args: keep(a.Args)})
	}
	for _, f := range e.Facts {
		b.facts = append(b.facts, monitor.Fact{Name: f.Name, Args: keep(f.Args), Value: f.Value})
	}
	e.Done, e.Facts = b.actions[actions:], b.facts[facts:len(b.facts):len(b.facts)]
}

// A feed reads a log on a goroutine of its own.
type feed struct {
	ctx         context.Context
	filling     *batch
	full, spare chan *batch
}

// A fedReader is an input of a feed.
type fedReader struct {
	*feed
	input io.Reader
}

// Read hands over what has been parsed, since the input may now keep it waiting.
func (f fedReader) Read(buffer []byte) (n int, err error) {
	if len(f.filling.entries) > 0 {
		f.send()
	}
	for n == 0 && err == nil {
		if err = f.ctx.Err(); err == nil {
			n, err = f.input.Read(buffer)
		}
	}
	return n, err
}

// relayed returns a listener that is called by the goroutine that judges, in its place among the entries.
func (f *feed) relayed(listener func(string)) func(string) {
	if listener == nil {
		return nil
	}
	return func(message string) {
		f.filling.note = func() { listener(message) }
		f.send()
	}
}

func (f *feed) send() {
	select {
	case f.full <- f.filling:
	case <-f.ctx.Done():
	}
	select {
	case b := <-f.spare:
		*b = batch{entries: b.entries[:0], actions: b.actions[:0], facts: b.facts[:0], values: b.values[:0]}
		f.filling = b
	default:
		f.filling = new(batch)
	}
}

func (f *feed) run(log Log) {
	defer func() {
		f.filling.fault = recover()
		f.send()
	}()
	log.Warn, log.Doubt, log.Explain = f.relayed(log.Warn), f.relayed(log.Doubt), f.relayed(log.Explain)
	o := opener{Log: log, watched: func(input io.Reader) io.Reader { return fedReader{f, input} }}
	defer o.close()
	next, err := o.open()
	for err == nil {
		var entry *Entry
		if entry, err = next(); err == nil {
			if f.filling.add(entry); len(f.filling.entries) == batchSize {
				f.send()
				err = f.ctx.Err()
			}
		}
	}
	f.filling.err = err
}

// Entries yields the entries of the log as they arrive, each good until the
// next, and then any error. A mistake in the log is a [*syntax.Error]. It reads
// ahead on another goroutine, which outlives ctx only to finish one Read.
func (log Log) Entries(ctx context.Context) iter.Seq2[*Entry, error] {
	return func(yield func(*Entry, error) bool) {
		read, c, going := log.readAhead, cursor{log: &log}, true
		if log.Lateness > 0 {
			read = log.readLate
		}
		read(ctx, func(entry *Entry, err error) bool {
			passed := false
			if err == nil {
				passed, err = c.pass(entry)
			}
			going = (passed && err == nil || yield(entry, err)) && err == nil
			return going
		})
		if err := c.end(); going && err != nil {
			yield(nil, err)
		}
	}
}

func (log Log) readAhead(ctx context.Context, yield func(*Entry, error) bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	f := &feed{ctx, new(batch), make(chan *batch, batchesAhead), make(chan *batch, 2*batchesAhead)}
	go f.run(log)
	for last := time.Now(); ; {
		var again <-chan time.Time
		if len(f.full) == 0 && log.Idle != nil {
			if wait, err := log.Idle(time.Since(last)); err != nil {
				yield(nil, err)
				return
			} else if wait > 0 {
				again = time.After(wait)
			}
		}
		select {
		case <-again:
		case <-ctx.Done():
			yield(nil, ctx.Err())
			return
		case b := <-f.full:
			if !b.deliver(ctx, yield) {
				return
			}
			f.spare <- b
			last = time.Now()
		}
	}
}

// deliver yields a batch, and reports whether to go on.
func (b *batch) deliver(ctx context.Context, yield func(*Entry, error) bool) bool {
	for i := range b.entries {
		if err := ctx.Err(); err != nil {
			b.err = err
			break
		}
		if !yield(&b.entries[i], nil) {
			return false
		}
	}
	switch {
	case b.fault != nil:
		panic(b.fault)
	case b.err != nil && b.err != io.EOF:
		yield(nil, b.err)
	case b.note != nil:
		b.note()
	}
	return b.err == nil
}
