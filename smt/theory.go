package smt

import (
	"context"
	_ "embed"
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/clprove/clprove/logic"
)

// A query about maps, sequences or defined functions gives each such sort as one without
// structure, with some true facts about it. So it counts only if Z3 finds a contradiction.

// An effort is one of several attempts, each with some of the facts.
type effort uint8

const (
	everything effort = 6 // has the facts of all before it
	computing  effort = 7 // for calls whose arguments are values
)

//go:embed values.smt2
var theoryText string

// A section is the declarations and facts of the theory for one sort or function.
type section struct {
	declarations string
	facts        []fact
}

type fact struct {
	efforts string // their digits
	text    string
}

var theory = sync.OnceValue(func() map[string]*section {
	sections := map[string]*section{}
	var s *section
	for line := range strings.Lines(theoryText) {
		switch first := line[0]; {
		case first == '[':
			s = &section{}
			sections[strings.Trim(line, "[]\r\n")] = s
		case first == '(':
			s.declarations += line
		case first == ' ':
			s.facts[len(s.facts)-1].text += line
		case '0' <= first && first <= '9':
			efforts, text, _ := strings.Cut(line, " ")
			s.facts = append(s.facts, fact{efforts, text})
		}
	}
	return sections
})

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\w+`) })

// names gives the texts for the placeholders of the theory, without their $.
type names map[string]string

// include adds a section of the theory. What has no name yet gets a new one.
func (c *encoder) include(name string, known names) {
	fill := func(text string) string {
		return placeholder().ReplaceAllStringFunc(text, func(word string) string {
			if known[word[1:]] == "" {
				known[word[1:]] = c.fresh(word[1:] + "_")
			}
			return known[word[1:]]
		})
	}
	s := theory()[name]
	c.declarations.WriteString(fill(s.declarations))
	for _, f := range s.facts {
		if c.allows(f.efforts) {
			c.facts = append(c.facts, fill(f.text))
		}
	}
}

// allows reports whether the query holds a fact for these efforts, and notes that they are worth making.
func (c *encoder) allows(efforts string) bool {
	for _, digit := range efforts {
		c.efforts |= 1 << (digit - '0')
	}
	return efforts == "0" || strings.Contains(efforts, strconv.Itoa(int(c.effort)))
}

// compound returns the names for a sort of maps or sequences, and declares it if it is new.
func (c *encoder) compound(sort *logic.Sort) names {
	if known := c.compounds[sort]; known != nil {
		return known
	}
	n := names{"M": c.fresh("S"), "K": c.sort(sort.Key), "E": c.sort(sort.Element), "sameElement": "=", "weight": unfoldingWeight}
	c.compounds[sort] = n
	if sort.Element.Key != nil {
		n["sameElement"] = c.compound(sort.Element)["same"]
	}
	if n["number"] = "+"; sort.Element == logic.Real {
		n["number"] = "to_real"
	}
	n["0"], n["1"] = numeral(big.NewRat(0, 1), sort.Element), numeral(big.NewRat(1, 1), sort.Element)
	c.declarations.WriteString("(declare-sort " + n["M"] + " 0)\n")
	if c.include("map", n); sort.Kind == logic.Maps {
		c.include("extensional", n)
		return n
	}
	entries := c.compound(logic.MapOf(logic.Int, sort.Element))
	n["Map"], n["entry"], n["outside"] = entries["M"], entries["at"], c.read(reading{logic.Ref(sort.Outside), rigid})
	c.include("sequence", n)
	return n
}

// The ways to ask. Z3 takes an instance only while its weight and those of the instances that led to it stay within a threshold.
const (
	unfoldingWeight = "4"
	byPatterns      = "(check-sat-using (then simplify (using-params smt :auto_config false :mbqi false)))"
	byModels        = "(check-sat-using (then simplify (using-params smt :mbqi.max_iterations 12)))"
	byComputing     = "(check-sat-using (then simplify (using-params smt :auto_config false :mbqi false :qi.eager_threshold 1000.0)))"
)

var errIncomplete = undecided(GaveUp, "Z3 found no contradiction from what it is told of sequences, sets, sums and functions")

func aboutValues(s State) bool {
	return slices.ContainsFunc(s.Formulas, func(f *logic.Expr) bool { return f.Has(logic.Compound) })
}

// An approach is one way to put a query about values.
type approach struct {
	effort effort
	way    string
}

// approaches lists what to try, the likeliest first. A query that may take hardly any work gets only the first few.
func (q *query) approaches(few bool) []approach {
	all, most := []approach{{0, byPatterns}}, effort(0)
	for e := effort(1); e < computing && (e == 1 || !few); e++ {
		if q.efforts&(1<<e) != 0 {
			all, most = append(all, approach{e, byPatterns}), 1
		}
	}
	if q.computes {
		all = append(all, approach{computing, byComputing})
	}
	if few {
		return all
	}
	return append(all, approach{most, byModels})
}

// refute looks for a contradiction with ever more of the theory. Without one, it has an answer only for [Session.Check].
func (s *Session) refute(ctx context.Context, states []State, want want, limits []Work) (Solution, error) {
	first, err := s.prepare(states, wantVerdict, anyModel, nil, window{}, 0)
	if err != nil {
		return Solution{}, err
	}
	limits = allowed(ctx, limits)
	queries, plans := map[effort]*query{0: first}, first.approaches(limits[len(limits)-1] < rounds[0])
	for _, limit := range limits {
		var slow []approach
		for _, p := range plans {
			if p.effort == everything && limit <= rounds[0] { // which is too little for it
				slow = append(slow, p)
				continue
			}
			if queries[p.effort] == nil {
				if queries[p.effort], err = s.prepare(states, wantVerdict, anyModel, nil, window{}, p.effort); err != nil {
					return Solution{}, err
				}
			}
			q := queries[p.effort]
			q.way = p.way
			switch sat, err := s.attempt(ctx, 0, q.text, q, limit); {
			case err == nil && !sat:
				return Solution{Unsat: true, Core: q.places}, nil
			case errors.Is(err, ErrWork):
				slow = append(slow, p)
			case err != nil && !gaveUp(err):
				return Solution{}, err
			}
		}
		if plans = slow; want == wantCore && limit >= rounds[1] {
			break
		}
	}
	switch {
	case want == wantCore:
		return Solution{}, nil
	case len(plans) > 0:
		return Solution{}, undecided(GaveUp, "Z3 said unknown: %w", ErrWork)
	}
	return Solution{}, errIncomplete
}
