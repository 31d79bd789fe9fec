package system

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/logic"
)

// Formula says that no path from the point fails a check.
func (p *point) Formula() *logic.Expr { return p.formula }

// Print writes the point as {update} [statements] and what must hold after them.
func (p *point) Print(in *logic.Semantics) string {
	l := listing{in}
	texts, b := l.statements(p.rest, true), p.block
	for ; b.of != nil && !b.isLoop(); b = b.of.block {
		texts = append(append(texts, "end "+b.opener().Callee.Name), l.statements(b.of.rest[1:], false)...)
	}
	text := "[" + strings.Join(texts, "; ") + "] ensures"
	if b.isLoop() {
		text = "[" + strings.Join(texts, "; ") + "] invariant"
	}
	if update := l.update(p, p.block); update != nil {
		return "{" + strings.Join(update, " || ") + "} " + text
	}
	return text
}

// A listing writes updates and statements.
type listing struct{ in *logic.Semantics }

func (l listing) term(e *logic.Expr) string {
	return calculus.Item{Formula: l.in.Sugar(e)}.Print(l.in)
}

// update lists what has changed of the variables of a block, after those of its callers.
func (l listing) update(p *point, b *block) (texts []string) {
	for b.isLoop() {
		b = b.of.block
	}
	procedure, prefix := b.frame.Procedure, ""
	vars := slices.Clone(procedure.Params)
	for _, v := range logic.Written(procedure.Body) {
		if !slices.Contains(vars, v) && (v.Owner == nil || b.of == nil) {
			vars = append(vars, v)
		}
	}
	if b.of != nil {
		texts, prefix = l.update(p, b.of.block), procedure.Name+"."
	}
	for _, v := range vars {
		args := v.Own(placeholders(v.Value)[len(v.Own()):]...)
		if target, value := logic.Ref(v.Value, args...), p.store.At(v.Value, args...); value != target {
			texts = append(texts, prefix+l.term(target)+" := "+l.term(value))
		}
	}
	return texts
}

// statements writes each statement. Only the first has its blocks shown, and only if it is opened.
func (l listing) statements(rest []*logic.Statement, opened bool) (texts []string) {
	for ; len(rest) > 0; rest, opened = rest[1:], false {
		if returning(rest) {
			texts = append(texts, "return "+l.term(rest[0].Value))
			rest = rest[1:]
		} else {
			texts = append(texts, l.statement(rest[0], opened))
		}
	}
	return texts
}

func (l listing) statement(st *logic.Statement, opened bool) string {
	braced := func(body []*logic.Statement) string {
		if !opened {
			return " { … }"
		}
		return " { " + strings.Join(l.statements(body, false), "; ") + " }"
	}
	target := ""
	if v, key := st.Target.Var, st.Target.Key; key != nil {
		target = v.Name + "[" + l.term(key) + "] := "
	} else if v != nil {
		target = v.Name + " := "
	}
	switch st.Kind {
	case logic.Assign:
		switch v := st.Target.Var; {
		case v.Shape == logic.Set && st.Value == logic.True:
			return v.Name + ".add(" + l.term(st.Target.Key) + ")"
		case v.Shape == logic.Set && st.Value == logic.False:
			return v.Name + ".remove(" + l.term(st.Target.Key) + ")"
		}
		return target + l.term(st.Value)
	case logic.Call:
		var args []string
		for _, arg := range st.Args {
			if arg.Var != nil {
				args = append(args, arg.Var.Name)
			} else {
				args = append(args, l.term(arg.Value))
			}
		}
		return target + st.Callee.Name + "(" + strings.Join(args, ", ") + ")"
	case logic.If:
		if len(st.Else) == 0 {
			return "if " + l.term(st.Value) + braced(st.Body)
		}
		return "if " + l.term(st.Value) + braced(st.Body) + " else" + braced(st.Else)
	case logic.While:
		return "while " + l.term(st.Value) + braced(st.Body)
	case logic.Assert:
		return "assert " + l.term(st.Value)
	case logic.Break:
		return "break"
	}
	return "return"
}
