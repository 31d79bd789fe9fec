package inputs

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/smt"
)

// mostShrinks bounds the smaller calls that are tried.
const mostShrinks = 250

// shrunk returns the story of a call that fails as the given one does, with fewer objects, shorter arrays and smaller numbers.
func (s *search) shrunk(p *spec.Procedure, story *concrete.Story, trial concrete.Trial, solver *smt.Session) *concrete.Story {
	tries := 0
	accepts := func(change func(*concrete.Run)) bool {
		if tries++; tries > mostShrinks {
			return false
		}
		var run concrete.Run
		text, _ := json.Marshal(story.Run) // it holds only texts and small numbers
		_ = json.Unmarshal(text, &run)
		change(&run)
		smaller, err := trial.Replay(s.ctx, s.module, s.claim, &run, solver)
		if err == nil && smaller.End == story.End && (story.Fault.Unseen || !smaller.Fault.Unseen) {
			story = smaller
		}
		return story == smaller
	}
	trial.Statements = 10 * testStatements
	for pass, before := 0, story; p.Owner == nil && (pass < 2 || before != story); pass++ {
		before = story
		for o := len(story.Run.Objects); o > 0 && o > len(p.Heap.Literals()); o-- {
			if story.Run.Answers == nil && accepts(func(run *concrete.Run) { remove(p, run, o) }) {
				continue
			}
			if plainest := p.Heap.Classes[0].Name; pass == 0 && story.Run.Objects[o-1].Class != plainest {
				accepts(func(run *concrete.Run) { run.Objects[o-1] = concrete.Object{Class: plainest} })
			}
			for i := min(story.Run.Objects[o-1].Length, 2*mostObjects) - 1; i >= 0 && story.Run.Objects[o-1].Length <= 2*mostObjects; i-- {
				accepts(func(run *concrete.Run) { shorten(&run.Objects[o-1], i) })
			}
		}
		for i, slot := range slots(p, story.Run) {
			set := func(n *big.Int) bool {
				return accepts(func(run *concrete.Run) { slots(p, run)[i].Value = n.String() })
			}
			n := whole(*slot.Entry)
			if n != nil && !slot.refers {
				lessen(n, set, pass == 1)
			}
		}
	}
	return story
}

// lessen offers numbers nearer to 0 than n: the smallest and then, if it is to be thorough, others by bisection.
func lessen(n *big.Int, accepts func(*big.Int) bool, thorough bool) {
	for _, small := range []int64{0, 1, -1, 2} {
		if m := big.NewInt(small); m.CmpAbs(n) >= 0 || accepts(m) {
			return
		}
	}
	if !thorough || !accepts(new(big.Int).Sub(n, big.NewInt(int64(n.Sign())))) {
		return
	}
	for refused := new(big.Int); ; {
		middle := new(big.Int).Add(refused, n)
		if middle.Quo(middle, big.NewInt(2)); middle.Cmp(refused) == 0 {
			return
		} else if accepts(middle) {
			n = middle
		} else {
			refused = middle
		}
	}
}

// A slot is an input, a field or an element in a run.
type slot struct {
	*concrete.Entry
	refers bool // its value is an object
	keyed  bool // its first argument is one
}

func slots(p *spec.Procedure, run *concrete.Run) (all []slot) {
	add := func(e *concrete.Entry, t *spec.Type) {
		if t == nil {
			t = &spec.Type{}
		}
		all = append(all, slot{Entry: e, refers: t.Kind == spec.Reference})
		for i := range e.Parts {
			part := &e.Parts[i]
			all = append(all, slot{part, t.Kind == spec.References, part.Args != nil && (t.Kind == spec.References || t.Kind == spec.Locations)})
		}
	}
	among := func(entries []concrete.Entry, vars []*spec.Var) {
		for _, v := range vars {
			for i, e := range entries {
				if e.Name == v.Value.Name && (v.Value.Sort.Numeric() || v.Value.Sort.Key != nil) && v.Value.Written() != logic.Date {
					add(&entries[i], v.Type)
				}
			}
		}
	}
	among(run.Inputs, roots(p))
	for k, o := range run.Objects {
		if k < len(p.Heap.Literals()) {
			continue
		}
		class := concrete.ClassOf(p.Heap, o)
		among(o.Entries, class.Fields)
		for i := 0; class.Elements != nil && i < len(o.Entries); i++ {
			add(&o.Entries[i], class.Element)
		}
	}
	return all
}

// remove takes an object out of a run. What referred to it is null.
func remove(p *spec.Procedure, run *concrete.Run, object int) {
	for _, slot := range slots(p, run) {
		switch n, _ := strconv.Atoi(slot.Value); {
		case slot.refers && n == object:
			slot.Value = "0"
		case slot.refers && n > object:
			slot.Value = strconv.Itoa(n - 1)
		}
		if slot.keyed {
			if n, _ := strconv.Atoi(slot.Args[0]); n > object {
				slot.Args[0] = strconv.Itoa(n - 1)
			} else if n == object {
				slot.Args[0] = "0"
			}
		}
	}
	run.Objects = slices.Delete(run.Objects, object-1, object)
}

// shorten takes an element out of an array.
func shorten(array *concrete.Object, index int) {
	array.Length--
	array.Entries = slices.DeleteFunc(array.Entries, func(e concrete.Entry) bool { return e.Args[0] == strconv.Itoa(index) })
	for _, e := range array.Entries {
		if i, _ := strconv.Atoi(e.Args[0]); i > index {
			e.Args[0] = strconv.Itoa(i - 1)
		}
	}
}
