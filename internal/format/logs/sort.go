package logs

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/logic"
)

// runSize is how many bytes of entries are sorted in memory. More go to a temporary file, in runs that are merged.
var runSize = 32 << 20

// A run is some entries, packed.
type run struct {
	packed []byte
	items  []runItem
}

type runItem struct {
	time       monitor.Value
	start, end int32
}

const runItemSize = 40

// sorted returns the entries of a reader in order of time. Its first call reads them all.
func (o *opener) sorted(r *reader) stream {
	var next stream
	return func() (_ *Entry, err error) {
		if next == nil {
			if next, err = o.sort(r); err != nil {
				return nil, err
			}
		}
		return next()
	}
}

func (o *opener) sort(r *reader) (stream, error) {
	var (
		last    run
		streams []stream
		seen    direction
	)
	for {
		entry, err := r.read()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		seen.add(entry)
		if len(last.packed)+runItemSize*len(last.items) >= runSize {
			spilled, err := o.spill(r, &last, len(streams) == 0)
			if err != nil {
				return nil, fmt.Errorf("%s is too large to sort in memory: %w", r.name, err)
			}
			streams, last = append(streams, spilled), run{last.packed[:0], last.items[:0]}
		}
		start := len(last.packed)
		last.packed = pack(last.packed, entry)
		last.items = append(last.items, runItem{entry.Time, int32(start), int32(len(last.packed))})
	}
	if seen.fell && r.untimed > 0 {
		r.doubtUntimed()
	}
	if seen.fell && !seen.rose && seen.tie > 0 && o.Order == "" {
		r.doubts.tell(" order", "%s has its newest row first, and line %d has the time of one above it; give --order newest-first if the lower happened first, or else --order time",
			r.name, seen.tie)
	}
	o.arrange(&last)
	var u unpacker
	streams = append(streams, func() (*Entry, error) {
		if len(last.items) == 0 {
			return nil, io.EOF
		}
		item := last.items[0]
		last.items = last.items[1:]
		return u.unpack(r.vocabulary, last.packed[item.start:item.end]), nil
	})
	if o.Order == NewestFirst {
		slices.Reverse(streams)
	}
	return merge(streams), nil
}

func (o *opener) arrange(r *run) {
	slices.SortFunc(r.items, func(a, b runItem) int {
		if order := compareTimes(a.time, b.time); order != 0 {
			return order
		} else if o.Order == NewestFirst {
			a, b = b, a
		}
		return cmp.Compare(a.start, b.start)
	})
}

// spill writes a run in order to the temporary file, which the first one makes, and returns its stream.
func (o *opener) spill(r *reader, full *run, first bool) (stream, error) {
	if first {
		file, err := os.CreateTemp("", "clprove-sort-")
		if err != nil {
			return nil, err
		}
		os.Remove(file.Name()) // where an open file can be, even a kill leaves nothing behind
		o.files = append(o.files, file)
	}
	file := o.files[len(o.files)-1]
	start, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	o.arrange(full)
	out, left := bufio.NewWriterSize(file, bufferSize), len(full.items)
	for _, item := range full.items { // a failure stays with the writer
		_, _ = out.Write(binary.AppendUvarint(out.AvailableBuffer(), uint64(item.end-item.start)))
		_, _ = out.Write(full.packed[item.start:item.end])
	}
	in := bufio.NewReaderSize(o.watched(io.NewSectionReader(file, start, 1<<62)), bufferSize)
	var (
		u      unpacker
		packed bytes.Buffer
	)
	return func() (*Entry, error) {
		if left--; left < 0 {
			return nil, io.EOF
		}
		size, err := binary.ReadUvarint(in)
		if err == nil {
			packed.Reset()
			_, err = io.CopyN(&packed, in, int64(size))
		}
		if err != nil {
			return nil, fmt.Errorf("sorting %s: %w", r.name, err)
		}
		return u.unpack(r.vocabulary, packed.Bytes()), nil
	}, out.Flush()
}

// A direction is what the times of a file do, as it is written.
type direction struct {
	rose, fell bool
	tie        int // a line that has the time of an earlier one, and may concern the same thing

	time          monitor.Value
	values        map[monitor.Value]bool // the first and the opaque arguments at that time
	some, general bool                   // something happened then; and something that has no argument
}

func (d *direction) add(e *Entry) {
	if order := compareTimes(e.Time, d.time); order != 0 {
		d.rose, d.fell = d.rose || order > 0 && d.time != monitor.Value{}, d.fell || order < 0
		d.time, d.values, d.some, d.general = e.Time, nil, false, false
	}
	if d.rose || d.tie > 0 || !e.Timed || len(e.Done)+len(e.Facts) == 0 {
		return
	}
	if len(d.values) >= maxKeys {
		d.tie = e.Line
	} else if d.values == nil {
		d.values = map[monitor.Value]bool{}
	}
	general := len(e.Facts) > 0
	var args []monitor.Value
	for _, action := range e.Done {
		if general = general || len(action.Args) == 0; !general {
			args = append(args, action.Args[0])
		}
		for i, arg := range action.Args {
			if action.Name.Params[i].Sort.Kind == logic.Opaque {
				args = append(args, arg)
			}
		}
	}
	if d.some && (general || d.general || slices.ContainsFunc(args, func(v monitor.Value) bool { return d.values[v] })) {
		d.tie = e.Line
	}
	for _, arg := range args {
		d.values[arg] = true
	}
	d.some, d.general = true, d.general || general
}
