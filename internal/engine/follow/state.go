package follow

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/clprove/clprove/internal/base/atomicfile"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/monitor"
)

// A state file is a line with its format, a line with the SHA-256 of the rest, and a gob of a checkpoint.
const (
	stateHeading = "clprove monitor state"
	stateFormat  = 1
)

type checkpoint struct {
	Monitor     *monitor.Snapshot
	Position    logs.Position
	Untold      []byte
	Live, Ahead bool // as in a wallClock
}

// A saver knows when the state is next to be saved.
type saver struct {
	position logs.Position
	unsaved  bool
	next     time.Time
}

const (
	// saveInterval is the least time between two checkpoints.
	saveInterval = time.Second
	// workPerSave keeps a large state from being saved for more than a tenth of the time.
	workPerSave = 9
)

// passed notes that an entry has been judged.
func (r *Run) passed(entry *logs.Entry) error {
	r.saver.position, r.saver.unsaved = entry.Position(), true
	if time.Now().Before(r.saver.next) {
		return nil
	}
	return r.save()
}

// save writes a checkpoint, after all that it covers has been written out. A kill between the two repeats findings, and loses none.
func (r *Run) save() error {
	began := time.Now()
	if err := r.flush(true); err != nil {
		return err
	}
	saved := checkpoint{Monitor: r.Snapshot(), Position: r.saver.position, Live: r.clock.live, Ahead: r.clock.ahead}
	if r.watch.Output.Untold != nil {
		saved.Untold = r.watch.Output.Untold()
	}
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(saved); err != nil {
		return err
	}
	heading := fmt.Appendf(nil, "%s %d\n%x\n", stateHeading, stateFormat, sha256.Sum256(body.Bytes()))
	if err := atomicfile.Write(r.watch.State, append(heading, body.Bytes()...)); err != nil {
		return fmt.Errorf("the state cannot be saved: %w", err)
	}
	r.saver.unsaved, r.saver.next = false, time.Now().Add(max(saveInterval, workPerSave*time.Since(began)))
	return nil
}

// Close saves the state, if the watch keeps one. Call it once all findings have been written.
func (r *Run) Close() error {
	if r.watch.State == "" || !r.started || r.saver.position == (logs.Position{}) && r.watch.Start == nil {
		return nil // the contracts start with the first entry, and there has been none
	}
	return r.save()
}

// load goes on from the state file, if there is one.
func (r *Run) load() error {
	data, err := os.ReadFile(r.watch.State)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return nil
	} else if err != nil {
		return err
	}
	saved, err := decode(data)
	if err == nil {
		err = r.Restore(saved.Monitor)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be resumed: %w; name a new file to read the log from its start", r.watch.State, err)
	}
	r.started, r.saver.position, r.clock.live, r.clock.ahead = true, saved.Position, saved.Live, saved.Ahead
	r.clock.resumed = time.Now()
	if r.watch.Output.Restore != nil {
		r.watch.Output.Restore(saved.Untold)
	}
	return nil
}

func decode(data []byte) (saved checkpoint, err error) {
	heading, rest, _ := bytes.Cut(data, []byte("\n"))
	sum, body, _ := bytes.Cut(rest, []byte("\n"))
	format, isState := strings.CutPrefix(string(heading), stateHeading+" ")
	switch {
	case !isState:
		return saved, errors.New("it is not a state of the monitor")
	case format != strconv.Itoa(stateFormat):
		return saved, fmt.Errorf("it has format %.10q, and this clprove reads format %d", format, stateFormat)
	case string(sum) != fmt.Sprintf("%x", sha256.Sum256(body)) || gob.NewDecoder(bytes.NewReader(body)).Decode(&saved) != nil || saved.Monitor == nil:
		return saved, errors.New("it is damaged")
	}
	return saved, nil
}
