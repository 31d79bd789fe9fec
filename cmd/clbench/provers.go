package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A prover is a peer that decides validity.
type prover struct {
	name, extension string
	write           func(goal *logic.Expr) (text string, ok bool)
	job             func(path, text string) job
	valid, invalid  string // what it prints for each
}

var (
	ctlPeers = []prover{
		{"momo", ".ctl", momoText, func(path, _ string) job { return job{args: []string{path}} }, "is UNSAT", "is SAT"},
	}
	modalPeers = []prover{
		{"cegarbox", ".k", modalNotation("$true", "$false").text, func(path, _ string) job { return job{args: []string{"--valid", "-f", path}} }, "Valid", "Invalid"},
		{"bddtab", ".k", modalNotation("True", "False").text, func(path, _ string) job { return job{stdin: path} }, "is Provable", "is Not provable"},
	}
	muPeers = []prover{
		{"mlsolver", ".mu", muNotation.text, func(_, text string) job { return job{args: []string{"-val", "mmc", "-pgs", "recursive", text}} }, "is valid", "is falsifiable"},
	}
)

// ask times a peer on the claim of a file, if its logic can state that.
func (b *bench) ask(p prover, label, path string, ours measurement) {
	module, err := elaborate.Load(path)
	b.err = cmp.Or(b.err, err)
	if b.err != nil || len(module.Claims) != 1 || module.Claims[0].Formula == nil {
		return
	}
	if text, ok := p.write(module.Claims[0].Formula); ok {
		j := p.job(b.file(p.name+p.extension, func(w io.Writer) { fmt.Fprintln(w, text) }), text)
		j.label, j.says = label, p.valid
		if module.Claims[0].Kind == spec.Refute {
			j.says = p.invalid
		}
		b.peer(p.name, j, ours)
	}
}

// A notation has a format for the operands of each operator that a peer has.
// Those of a binder and its variable take the variable's number first.
type notation map[logic.Op]string

func modalNotation(truth, falsity string) notation {
	return notation{
		logic.OpTrue: truth, logic.OpFalse: falsity, logic.OpNot: "~%s", logic.OpAnd: "(%s & %s)", logic.OpOr: "(%s | %s)",
		logic.OpImplies: "(%s => %s)", logic.OpIff: "(%s <=> %s)", logic.OpNext: "[]%s", logic.OpDiamond: "<>%s",
	}
}

var muNotation = notation{
	logic.OpTrue: "tt", logic.OpFalse: "ff", logic.OpNot: "(!%s)", logic.OpAnd: "(%s & %s)", logic.OpOr: "(%s | %s)",
	logic.OpImplies: "(%s ==> %s)", logic.OpNext: "([]%s)", logic.OpDiamond: "(<>%s)",
	logic.OpMu: "(mu X%d. %s)", logic.OpNu: "(nu X%d. %s)", logic.OpRecur: "X%d",
}

var ctlNotation = notation{
	logic.OpTrue: "True", logic.OpFalse: "False", logic.OpNot: "~%s", logic.OpAnd: "(%s & %s)", logic.OpOr: "(%s | %s)",
	logic.OpNext: "(AX%s)", logic.OpDiamond: "(EX%s)", logic.OpAlways: "(AG%s)", logic.OpFinally: "(AF%s)", logic.OpUntil: "(A(%s U %s))",
}

func (n notation) text(goal *logic.Expr) (string, bool) {
	w := peerWriter{notation: n}
	return w.write(goal, nil), !w.lacking
}

type peerWriter struct {
	notation
	binders int
	lacking bool // the formula has something that the notation has not
}

func (w *peerWriter) write(e *logic.Expr, variables []int) string {
	format, known := w.notation[e.Op()]
	operands, values := e.Args(), []any{}
	_, isCTL := w.notation[logic.OpUntil]
	switch op := e.Op(); {
	case op == logic.OpRef:
		return strings.ReplaceAll(e.Symbol().Name, "_", "u")
	case isCTL && op == logic.OpNot:
		known = operands[0].Op() == logic.OpRef // MomoCTL misreads any other negation
	case isCTL && (op.Binds() || op == logic.OpDiamond && operands[0] != logic.Any):
		format, operands = ctlForm(e)
		known = format != ""
	case op == logic.OpDiamond:
		known, operands = operands[0] == logic.Any, operands[1:]
	case op == logic.OpRecur:
		values = append(values, variables[len(variables)-1-e.Head().Index])
	case op.Binds():
		w.binders++
		variables = append(variables, w.binders)
		values = append(values, w.binders)
	}
	if !known {
		w.lacking = true
		return ""
	}
	for _, operand := range operands {
		values = append(values, w.write(operand, variables))
	}
	return fmt.Sprintf(format, values...)
}

// ctlForm recognises the CTL operators that are written as fixpoints or with a star.
func ctlForm(e *logic.Expr) (format string, operands []*logic.Expr) {
	if e.Op() == logic.OpDiamond {
		return "(EF%s)", e.Args()[1:]
	}
	body := e.Arg(0)
	if len(body.Args()) != 2 {
		return "", nil
	}
	some, all := logic.New(logic.OpDiamond, logic.Any, logic.Recur(0)), logic.Next(logic.Recur(0))
	switch goal, rest := body.Arg(0), body.Arg(1); {
	case rest == some:
		return "(EG%s)", body.Args()[:1]
	case len(rest.Args()) != 2:
	case e.Op() == logic.OpMu && rest.Arg(1) == some:
		return "(E(%s U %s))", []*logic.Expr{rest.Arg(0), goal}
	case rest.Arg(1) == some:
		return "(E(%s R %s))", []*logic.Expr{rest.Arg(0), goal}
	case rest.Arg(1) == all:
		return "(A(%s R %s))", []*logic.Expr{rest.Arg(0), goal}
	}
	return "", nil
}

// momoText writes `always <any>true and A and B => false` as the lines A and B,
// since MomoCTL asks for a model, and in CTL every state has a successor.
func momoText(goal *logic.Expr) (string, bool) {
	if goal.Op() != logic.OpImplies || goal.Arg(1) != logic.False {
		return "", false
	}
	var lines []string
	for _, conjunct := range logic.Operands(logic.OpAnd, goal.Arg(0))[1:] {
		line, ok := ctlNotation.text(conjunct)
		if !ok {
			return "", false
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), true
}
