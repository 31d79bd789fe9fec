package logs

import (
	"errors"
	"fmt"
	"hash/fnv"

	"github.com/clprove/clprove/logic"
)

// A Position says how far a log has been read, whatever its format and its order. The zero Position is its start.
type Position struct {
	Entries     int64  // how many have been read
	First, Last uint64 // the digests of the first and the last of them
	Time        string // of the last, in seconds, if it has one
}

// Position returns the position just after the entry.
func (e *Entry) Position() Position {
	p := Position{Entries: e.count, First: e.first, Last: digest(e)}
	if e.Timed {
		p.Time = e.Time.Plain(logic.Real)
	}
	return p
}

func digest(e *Entry) uint64 {
	hash := fnv.New64a()
	hash.Write(pack(nil, e))
	return hash.Sum64()
}

// A cursor numbers the entries of a log, and passes over those up to its From. A log that starts with another entry continues that one.
type cursor struct {
	log      *Log
	count    int64
	first    uint64
	skipping bool
}

// pass reports whether an entry was read before.
func (c *cursor) pass(entry *Entry) (bool, error) {
	from := &c.log.From
	if c.count++; c.count == 1 {
		c.first = digest(entry)
		c.skipping = from.Entries > 0 && c.first == from.First
	}
	if entry.count, entry.first = c.count, c.first; !c.skipping || c.count < from.Entries {
		return c.skipping, nil
	}
	last, timed := parseNumber([]byte(from.Time))
	switch {
	case digest(entry) == from.Last:
		if c.skipping = false; c.count > from.Entries && c.log.Doubt != nil {
			c.log.Doubt(fmt.Sprintf("what came later than --lateness allows is left out: the log has %d entries up to line %d, of which %d were judged",
				c.count, entry.Line, from.Entries))
		}
	case c.log.Lateness == 0 || !timed || compareTimes(entry.Time, last) > 0:
		return true, c.log.Blame(entry, errors.New("the log up to here is not what had been read when the state was saved"))
	}
	return true, nil
}

// end checks that the log did not end before its From.
func (c *cursor) end() error {
	if c.skipping {
		return fmt.Errorf("the log ends before the last of the %d entries that had been read when the state was saved", c.log.From.Entries)
	}
	return nil
}
