package smt

import (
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
