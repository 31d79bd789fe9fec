package calculus

import (
	"slices"

	"github.com/clprove/clprove/internal/engine/infer"
	"github.com/clprove/clprove/logic"
)

// maxSimpDepth bounds how deep `simp` goes into what its own rules have built, and so the stack.
const maxSimpDepth = 200_000

// A simplifier applies the rules of some sets until none applies.
type simplifier struct {
	*Call
	sets     []*ruleSet
	given    []*Rule              // those that the call names one by one
	finished map[*logic.Expr]bool // formulas in which no rule rewrites anything
	changed  bool
}

func simp(c *Call) Inference {
	s := &simplifier{Call: c, finished: map[*logic.Expr]bool{}}
	for _, arg := range c.Step.Args {
		if set := c.set(c.Name(arg)); set != nil {
			s.sets = append(s.sets, set)
			continue
		}
		for _, r := range c.rules(arg) {
			switch equation := r.equation(); {
			case r.Claim != nil && r.Claim.Decl.Taclet != nil:
				s.given = append(s.given, r)
			case equation != nil:
				s.given = append(s.given, equation)
			default:
				c.failAt(arg.Span, "`%s` is not an equivalence; `apply` or `use` it", r.Name)
			}
		}
	}
	s.sets = slices.Concat([]*ruleSet{newRuleSet(s.given), c.set("simp")}, s.sets)
	inference := s.simplify(c.Goal)
	if !s.changed {
		c.Fail("there is nothing to simplify")
	}
	return inference
}

// simplify branches only when nothing else is left to do.
func (s *simplifier) simplify(g *Goal) Inference {
	all := weakening(g)
	step := func(next Inference) {
		all, s.changed = all.Then(func(*Goal) Inference { return next }), true
		if len(next.Goals) == 1 {
			g = next.Goals[0]
		}
	}
	for before := (*Goal)(nil); g != before; {
		before = g
		if inference, closed := closed(g); closed {
			step(inference)
			return all
		}
		unfinished := slices.DeleteFunc(g.rewritable(s.given), func(i int) bool { return s.finished[g.Items[i].Formula] })
		if inference, changed := rewriting(g, unfinished, s.normalizer(g)); changed {
			step(inference)
			continue
		}
		for i := 0; i < len(g.Items); {
			if in, ok := firstMatch(s.sets, g, i, 1); !ok {
				i++
			} else if step(s.infer(in, g, i)); len(all.Goals) == 0 {
				return all
			}
		}
	}
	for i := range g.Items {
		if in, ok := firstMatch(s.sets, g, i, AnyNumber); ok {
			step(s.infer(in, g, i))
			return all.Then(s.simplify)
		}
	}
	return all
}

// normalizer rewrites from the inside out until nothing changes.
func (s *simplifier) normalizer(g *Goal) rewriter {
	underway, depth := map[place]bool{}, 0
	var normalize rewriter
	normalize = remembering(func(p place) *equation {
		depth++
		if underway[p] || depth > maxSimpDepth {
			s.abort("the rules go round in circles at %s; take one of them out of its set",
				left(p.formula).Print(s.frame.Printer()))
		}
		underway[p] = true
		eq := inParts(p, normalize)
		if top := s.bySets(s.sets, g.Items, p.holding(eq.result(p.formula))); top != nil {
			eq = eq.then(top).then(normalize(p.holding(top.to)))
		}
		underway[p], depth = false, depth-1
		return eq
	})
	return func(p place) *equation {
		eq := normalize(p)
		s.finished[eq.result(p.formula)] = true
		return eq
	}
}

// closed closes a goal by identity, truth, or what two formulas say of one step.
func closed(g *Goal) (Inference, bool) {
	clash := infer.Clashing(literals(g.Items))
	return closing(func(b *infer.Builder) infer.Fact { return b.Valid(clash...) }), clash != nil
}
