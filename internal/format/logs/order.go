package logs

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/clprove/clprove/internal/trusted/monitor"
)

// An Order says in which order the rows of a file happened.
type Order string

// The orders. The default is ByTime, with a doubt where NewestFirst would fit too and might differ.
const (
	ByTime      Order = "time"         // rows of one time happened as they are written; a stream too is sorted
	NewestFirst Order = "newest-first" // the last row happened first
	AsWritten   Order = "file"         // a time that goes backwards is a mistake, as in a stream
)

// A stream returns the next entry, which lasts until the next call, or [io.EOF].
type stream func() (*Entry, error)

// An opener makes streams of the inputs of a log.
type opener struct {
	Log
	watched func(io.Reader) io.Reader // lets the caller act before each Read
	files   []*os.File                // temporary ones
}

// open returns the entries of all inputs, in order of time.
func (o *opener) open() (stream, error) {
	if o.Follow && len(o.Inputs) > 1 {
		return nil, errors.New("--follow reads one log, since a quiet one would hold up the others")
	} else if o.Follow && o.Order != "" && o.Order != AsWritten {
		return nil, errEndless
	}
	streams := make([]stream, len(o.Inputs))
	for i := range o.Inputs {
		next := o.ordered(o.Inputs[i])
		streams[i] = next
		if len(streams) > 1 {
			streams[i] = func() (*Entry, error) {
				entry, err := next()
				if err == nil {
					entry.File = o.Inputs[i].Name
				}
				return entry, err
			}
		}
	}
	return merge(streams), nil
}

func (o *opener) close() {
	for _, file := range o.files {
		file.Close()
		os.Remove(file.Name())
	}
}

// quiet returns a reader that tells nobody of anything.
func (o *opener) quiet(in Input, file *io.SectionReader) *reader {
	if file != nil {
		in.Reader = io.NewSectionReader(file, 0, file.Size())
	}
	return &reader{
		keys: newKeys(newVocabulary(o.Module, o.Format)), name: in.Name, input: o.watched(in.Reader), file: file,
		endless: o.Follow, given: map[string]monitor.Value{},
	}
}

func (o *opener) ordered(in Input) stream {
	var file *io.SectionReader
	if followed, is := in.Reader.(*os.File); is && o.Follow {
		in.Reader = &growing{file: followed}
	} else {
		file = asFile(in.Reader)
	}
	r := o.quiet(in, file)
	r.notes = notes{
		warnings: note{listener: o.Warn}, doubts: note{listener: o.Doubt}, explain: o.Explain,
		called: "the log", timed: o.Timed, resumed: o.From != Position{},
	}
	if len(o.Inputs) > 1 {
		r.called, r.timed = in.Name, true
	}
	if file != nil {
		r.lookAhead = sync.OnceFunc(func() { r.learn(o.quiet(in, file)) })
	}
	var next stream
	return func() (*Entry, error) {
		if next != nil {
			return next()
		}
		if err := r.open(); err == io.EOF {
			r.doubtWhole()
			return nil, err
		} else if err != nil {
			return nil, r.placed(err)
		}
		switch whole := file != nil && o.Order != AsWritten; {
		case o.Order == NewestFirst, o.Order == ByTime && !whole, r.unordered && o.Order != AsWritten, whole && !inOrder(o.quiet(in, file), r):
			next = o.sorted(r)
		default:
			next, r.times.ordered = r.read, o.Lateness == 0
		}
		return next()
	}
}

// learn takes the conventions from what a survey sees in the whole log, as far as that can be split into rows.
func (r *reader) learn(survey *reader) {
	for survey.surveying = true; survey.nextRow() == nil; {
		if survey.interpret() == nil { // a mistake is for the real reader to report, when it gets there
			survey.rows++
		}
	}
	r.order, r.point, r.comma = cmp.Or(r.order, survey.order), r.point || survey.point, r.comma || survey.comma
}

// inOrder reads the times of a file, and reports whether none goes backwards. It leaves any mistake to the real reader.
func inOrder(skimmer, real *reader) bool {
	skimmer.lookAhead = func() {
		real.lookAhead()
		skimmer.order = real.order
	}
	for {
		before := skimmer.entry.Time
		if skimmer.nextRow() != nil || skimmer.readTime() != nil {
			return true
		} else if compareTimes(skimmer.entry.Time, before) < 0 {
			return false
		}
		if skimmer.skim == nil && skimmer.entry.Timed && skimmer.format.Only == nil && skimmer.times.joined == nil {
			skimmer.skim = skimmer.cells[slices.IndexFunc(skimmer.cells, func(c cell) bool { return c.use == forTime })].key
		}
	}
}

// merge takes the earliest of the next entries of the streams, and of equal ones that of the first.
func merge(streams []stream) stream {
	if len(streams) == 1 {
		return streams[0]
	}
	heads := make([]*Entry, len(streams))
	return func() (_ *Entry, err error) {
		least := -1
		for i := range streams {
			if heads[i] == nil && streams[i] != nil {
				if heads[i], err = streams[i](); err == io.EOF {
					streams[i] = nil
				} else if err != nil {
					return nil, err
				}
			}
			if heads[i] != nil && (least < 0 || compareTimes(heads[i].Time, heads[least].Time) < 0) {
				least = i
			}
		}
		if least < 0 {
			return nil, io.EOF
		}
		entry := heads[least]
		heads[least] = nil
		return entry, nil
	}
}
