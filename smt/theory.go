package smt

import (
	"context"
	_ "embed"
	"errors"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/clprove/clprove/logic"
)

// A query about maps, sequences or defined functions gives each such sort as one without
// structure, with some true facts about it. So it counts only if Z3 finds a contradiction.

// An effort says which of the facts a query holds. Those of a greater one are dearer.
type effort uint8

//go:embed values.smt2
var theoryText string

// A section is the declarations and facts of the theory for one sort or function.
type section struct {
	declarations string
	facts        []fact
}

type fact struct {
	effort effort
	text   string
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
			s.facts = append(s.facts, fact{effort(first - '0'), line[2:]})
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
		if c.allows(f.effort) {
			c.facts = append(c.facts, fill(f.text))
		}
	}
}

// allows reports whether the query holds facts of an effort, and notes that there are such.
func (c *encoder) allows(e effort) bool {
	c.efforts |= 1 << e
	return e <= c.effort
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

// refute looks for a contradiction with ever more of the theory. Without one, it has an answer only for [Session.Check].
func (s *Session) refute(ctx context.Context, states []State, want want, limits []Work) (Solution, error) {
	type plan struct {
		*query
		way string
	}
	var plans []plan
	for e, more := effort(0), true; more; e++ {
		if e > 0 && plans[0].efforts&(1<<e) == 0 {
			continue
		}
		q, err := s.prepare(states, wantVerdict, anyModel, nil, window{}, e)
		if err != nil {
			return Solution{}, err
		}
		if plans = append(plans, plan{q, byPatterns}); e == 0 && q.computes {
			plans = append(plans, plan{q, byComputing})
		}
		more = q.efforts>>(e+1) != 0
	}
	plans = append(plans, plan{plans[0].query, byModels}, plan{plans[min(1, len(plans)-1)].query, byModels})
	plans = slices.Compact(plans)
	for _, limit := range allowed(ctx, limits) {
		var slow []plan
		for _, p := range plans {
			p.query.way = p.way
			switch sat, err := s.attempt(ctx, 0, p.text, p.query, limit); {
			case err == nil && !sat:
				return Solution{Unsat: true, Core: p.places}, nil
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
