package smt

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/clprove/clprove/logic"
)

// maxRemembered bounds the formulas in all the answers that a session keeps.
const maxRemembered = 1 << 20

// A memory holds what Z3 has said of sets of formulas. An answer is given again
// only for the very same set: never for a core, which Z3 has not been asked about.
type memory struct {
	numbers map[*logic.Expr]uint32
	answers map[string]remembered
	size    int
}

type remembered struct {
	unsat bool
	core  map[*logic.Expr]bool // nil if none was asked for
}

// key returns a name for the set of the formulas.
func (m *memory) key(formulas []*logic.Expr) string {
	if m.answers == nil || m.size > maxRemembered {
		*m = memory{numbers: map[*logic.Expr]uint32{}, answers: map[string]remembered{}}
	}
	m.size += len(formulas)
	set := make([]uint32, len(formulas))
	for i, f := range formulas {
		if m.numbers[f] == 0 {
			m.numbers[f] = uint32(len(m.numbers)) + 1
		}
		set[i] = m.numbers[f]
	}
	slices.Sort(set)
	key, _ := binary.Append(nil, binary.LittleEndian, slices.Compact(set))
	return string(key)
}

// answer returns what is remembered of the formulas of one state, or else what ask says.
func (m *memory) answer(formulas []*logic.Expr, want want, ask func() (Solution, error)) (Solution, error) {
	key := m.key(formulas)
	if known, ok := m.answers[key]; ok && (!known.unsat || want == wantVerdict || known.core != nil) {
		solution := Solution{Unsat: known.unsat}
		for i, f := range formulas {
			if known.core[f] {
				solution.Core = append(solution.Core, Place{0, i})
			}
		}
		return solution, nil
	}
	solution, err := ask()
	if err == nil {
		known := remembered{unsat: solution.Unsat}
		if solution.Unsat && want == wantCore {
			known.core = map[*logic.Expr]bool{}
			for _, at := range solution.Core {
				known.core[formulas[at.Formula]] = true
			}
		}
		m.answers[key] = known
	}
	return solution, err
}

// Forget makes later cores and models independent of all that has been asked so
// far. If Z3 has been used, that costs it a few milliseconds.
func (s *Session) Forget(ctx context.Context) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.memory = memory{}
	if s.process == nil || s.process.scopes == 0 {
		return
	}
	s.process.scopes = 0
	// A failure ends the process, and the next one starts afresh too.
	_ = s.ask(ctx, "(reset)\n"+preamble+"(get-info :version)", func(r reply) bool {
		_, ok := r.info(":version")
		return ok
	})
}
