package english

import (
	"maps"
	"slices"
	"strings"

	"github.com/clprove/clprove/syntax"
)

// A span says for how long a norm with no period of its own is put in force.
type span uint8

const (
	once     span = iota // for the next step
	standing             // for as long as the words before it say
	forever
)

// statement reads a formula that may hold norms.
func (r *Reader) statement(e *syntax.Expr, s span) Passage {
	e = r.expanded(e)
	if r.isCondition(e) {
		return Passage{Text: "it must be true that " + r.condition(e)}
	}
	args := e.Args
	then := func(lead string, body *syntax.Expr) Passage { return after(lead, r.statement(body, once)) }
	list := func(lead string, s span) Passage {
		p := Passage{Text: lead}
		for _, arg := range args {
			outer := maps.Clone(r.bound)
			p.Items, r.bound = append(p.Items, r.statement(arg, s)), outer
		}
		return p
	}
	switch e.Op {
	case syntax.Norm, syntax.Within, syntax.By, syntax.For, syntax.Sometime:
		return Passage{Text: r.timed(e, s)}
	case syntax.Else:
		lead := r.timed(args[0], once)
		return then(lead+". Failing that, ", args[1])
	case syntax.And:
		return list("all of these apply", s)
	case syntax.Or:
		return list("at least one of these must be kept to", once)
	case syntax.Xor:
		return list("there is a free choice of one of these", once)
	case syntax.Always:
		if s == standing {
			return after("from then on, ", r.always(r.expanded(args[0])))
		}
		return r.always(r.expanded(args[0]))
	case syntax.Box:
		return r.box(args[0], args[1])
	case syntax.Diamond:
		return then("it is possible that next "+r.event(args[0])+", and that then ", args[1])
	case syntax.Next:
		return then("after the next step, ", args[0])
	case syntax.Eventually:
		return then("sooner or later, ", args[0])
	case syntax.Not:
		return list("this is not so", once)
	case syntax.Iff:
		return list("each of these applies just if the other does", once)
	case syntax.Implies:
		if r.isCondition(args[0]) {
			return then("if "+r.condition(args[0])+", then ", args[1])
		}
		return list("if the first of these applies, so does the second", once)
	case syntax.If:
		lead := "if " + r.condition(args[0])
		return Passage{"there are two cases", []Passage{then(lead+", then ", args[1]), then("otherwise, ", args[2])}}
	case syntax.Until, syntax.Unless:
		end := map[syntax.Op]string{syntax.Until: ", which must come about", syntax.Unless: ", if that ever comes about"}[e.Op]
		if args[1].Op == syntax.Done {
			lead := "at each moment before " + r.event(args[1].Args[0]) + end + ", "
			return after(lead, r.statement(args[0], standing))
		} else if r.isCondition(args[1]) {
			return after("at each moment before "+r.condition(args[1])+end+", ", r.statement(args[0], standing))
		}
		return list("the first of these applies at each moment before the second does"+end, once)
	case syntax.EndsOn:
		return then("until "+r.event(args[1])+": ", args[0])
	case syntax.At:
		return then("on reaching "+r.term(args[1])+", ", args[0])
	case syntax.After:
		return then("after "+r.period(args[1])+", ", args[0])
	case syntax.Every:
		lead := "every " + strings.TrimPrefix(r.period(args[1]), "1 ") + " from " + r.term(args[2])
		if len(args) > 3 {
			lead += " to " + r.term(args[3])
		}
		return then(lead+", ", args[0])
	case syntax.Let:
		lead, outer := "with "+e.Text+" fixed as "+r.term(args[0])+", ", maps.Clone(r.bound)
		defer func() { r.bound = outer }()
		r.bound[e.Text] = -1 // it may hide a constant
		return then(lead, args[1])
	case syntax.Forall, syntax.Exists:
		return then(r.quantifier(e), args[1])
	case syntax.Name:
		if e.Qualifier != "" {
			return Passage{Text: "clause " + quoted(e.Text) + " of " + quoted(e.Qualifier) + " applies"}
		} else if len(args) == 0 {
			return Passage{Text: "all of " + quoted(e.Text) + " applies"}
		}
	}
	return Passage{Text: "the formula `" + e.String() + "` holds"}
}

func (r *Reader) always(body *syntax.Expr) Passage {
	switch {
	case body.Op == syntax.Box && body.Args[0].Op != syntax.Star:
		lead := "whenever " + r.event(body.Args[0]) + ", "
		return after(lead, r.statement(body.Args[1], once))
	case body.Op == syntax.Implies && r.isCondition(body.Args[0]) && !r.isCondition(body):
		lead := "as long as "
		if r.outlasts(body.Args[1]) {
			lead = "at each moment at which "
		}
		return after(lead+r.condition(body.Args[0])+", ", r.statement(body.Args[1], standing))
	case body.Op == syntax.Norm:
		return r.statement(body, forever)
	}
	return after("at all times, ", r.statement(body, standing))
}

// outlasts reports whether what a condition puts in force stays when the condition ends, as a duty with a deadline does.
func (r *Reader) outlasts(e *syntax.Expr) bool {
	if e = r.expanded(e); e.Op == syntax.And {
		return slices.ContainsFunc(e.Args, r.outlasts)
	}
	return e.Op != syntax.Norm && !r.isCondition(e)
}

func (r *Reader) box(action, body *syntax.Expr) Passage {
	if action.Op == syntax.Star && action.Args[0].Op == syntax.Leave && !isSequence(action.Args[0].Args[0]) {
		lead := "before " + r.event(action.Args[0].Args[0]) + " for the first time, "
		return after(lead, r.statement(body, standing))
	}
	lead := "if next " + r.event(action) + ", then "
	return after(lead, r.statement(body, once))
}

func isSequence(action *syntax.Expr) bool {
	for part := range parts(action) {
		if part.Op == syntax.Sequence || part.Op == syntax.Star {
			return true
		}
	}
	return false
}

// timed reads a norm with its period, if it has one.
func (r *Reader) timed(e *syntax.Expr, s span) string {
	if e.Op == syntax.Norm {
		switch {
		case s == once:
			return r.norm(e, "in the very next step", s)
		case e.Text == "O":
			return r.norm(e, "in every step", once)
		}
		return r.norm(e, "", s)
	}
	when := "sooner or later"
	switch e.Op {
	case syntax.Within:
		when = "within " + r.period(e.Args[1])
	case syntax.By:
		when = "by " + r.term(e.Args[1])
	case syntax.For:
		when = "for the next " + strings.TrimPrefix(r.period(e.Args[1]), "1 ")
	}
	if e.Text == "separately" {
		when += ", by an act that counts for this duty alone"
	}
	return r.norm(r.expanded(e.Args[0]), when, once)
}

// norm reads O, P or F. The time comes last only if nothing else could seem to own it.
func (r *Reader) norm(e *syntax.Expr, when string, s span) string {
	if e.Op != syntax.Norm {
		return "the formula `" + e.String() + "` holds " + when
	}
	modal, some := map[string]string{"O": "must", "P": "may", "F": "must not"}[e.Text], "some"
	switch {
	case e.Text == "F" && s == forever:
		modal, some = "must never", "any"
	case e.Text == "F":
		some = "any"
	case s == forever:
		when = "at any time"
	}
	r.acts++
	a := r.act(e.Args[0], some)
	if a.subject == everyone {
		a.subject, modal = "no one", strings.NewReplacer("must not", "may", "must never", "may ever").Replace(modal)
	}
	if e.Qualifier != "" {
		a.base += " (in the semantics " + e.Qualifier + ")"
	}
	switch {
	case when == "":
		return a.subject + " " + modal + " " + a.base
	case a.compound:
		return a.subject + " " + modal + ", " + when + ", " + a.base
	}
	return a.subject + " " + modal + " " + a.base + " " + when
}

func (r *Reader) period(e *syntax.Expr) string {
	if e.Op == syntax.Pausing {
		return r.term(e.Args[0]) + " (counting only the time in which " + r.condition(e.Args[1]) + ")"
	}
	return r.term(e)
}

func (r *Reader) quantifier(e *syntax.Expr) string {
	r.bound[e.Text] = -1
	noun := strings.ToLower(spaced(e.Args[0].Text))
	switch e.Args[0].Text {
	case "Int":
		noun = "whole number"
	case "Real":
		noun = "number"
	case "Bool":
		noun = "truth value"
	}
	if e.Op == syntax.Exists {
		return "for some " + noun + " " + e.Text + ", "
	}
	return "for every " + noun + " " + e.Text + ", "
}
