package prooffile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/model"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/trusted/values"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/sequent"
)

// Encode returns the entry for a claim. Its text depends on the structure of the evidence alone.
func Encode(name string, evidence *Evidence, names *Names) (*Entry, error) {
	w := &encoder{names: names, exprs: map[*logic.Expr]int{}, symbols: map[*logic.Symbol]int{}, ranks: map[*sequent.Ranks]int{}}
	w.table = append(w.table, entryPrefix+name+"\n"...)
	w.own = names.own(name)
	w.notes(evidence.Notes)
	if claim := names.claims[name]; claim != nil && len(claim.Named) > 0 || names.revised(claim) != "" { // the first spares a walk through the contract
		w.tablef("edition %d", edition)
	}
	if evidence.Run != "" {
		w.write("run " + quote(evidence.Run) + "\n")
	}
	if evidence.Model != nil {
		w.model(evidence.Model, evidence.Instance)
	}
	if proof := evidence.Proof; proof != nil {
		kept := beforeWeakening(proof, func() *logic.Expr { return names.negatedGoal(name) })
		for i := range kept {
			w.step(proof, i, evidence.Cites[i])
		}
		if kept < len(proof.Lines) {
			w.numbered("", kept+1)
			w.write(" " + weakenWord + "\n")
		}
	}
	body := string(w.table) + string(w.body)
	return &Entry{Name: name, text: body + endLine(body)}, w.err
}

// An encoder numbers symbols and expressions in the order in which the body first needs them.
type encoder struct {
	names       *Names
	own         []*logic.Symbol
	exprs       map[*logic.Expr]int
	symbols     map[*logic.Symbol]int
	ranks       map[*sequent.Ranks]int
	literals    repeats[sequent.Literal]
	premises    repeats[int]
	table, body []byte
	err         error
}

func (w *encoder) tablef(format string, args ...any) {
	w.table = append(fmt.Appendf(w.table, format, args...), '\n')
}

func (w *encoder) notes(notes Notes) {
	if q := notes.Question; q != nil {
		w.tablef("goal %s %s %s", quote(q.Goal), quote(q.Semantics), quote(q.With))
		for _, source := range q.Sources {
			w.tablef("source %s", quote(source))
		}
	}
	if notes.Script != "" {
		w.tablef("script %s", notes.Script)
	}
	for _, met := range notes.Trace {
		w.tablef("met %s %s", quote(met.Step), quote(met.Goal))
	}
	if notes.Given != "" {
		w.tablef("given %s", quote(notes.Given))
	}
	if notes.Vacuous != "" {
		w.tablef("vacuous %s", quote(notes.Vacuous))
	}
}

// quote escapes all that is not ASCII, so that no change of encoding or normal form alters the text.
func quote(text string) string { return strconv.QuoteToASCII(text) }

// word quotes a name only if it would not read back as one word.
func word(name string) string {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r == '"' || !strconv.IsPrint(r) }) {
		return quote(name)
	}
	return name
}

func (w *encoder) sort(sort *logic.Sort) string {
	if logic.StatementSort.Accepts(sort) {
		return statementsWord(sort)
	}
	switch sort.Kind {
	case logic.Maps:
		return mapWord + " " + w.sort(sort.Key) + " " + w.sort(sort.Element)
	case logic.Seqs:
		return seqWord + " " + w.sort(sort.Element)
	}
	if sort != logic.Action && w.names.scope.LookupSort(sort.Name) != sort {
		w.err = fmt.Errorf("the sort %s has no name in this file", sort.Name)
	}
	return word(sort.Name)
}

// The words that stand before the parts of a sort.
const mapWord, seqWord = "{map}", "{seq}"

// statementsWord names a sort of statements so that no sort of a file has that name.
func statementsWord(sort *logic.Sort) string { return "{" + sort.Name + "}" }

func (w *encoder) symbol(s *logic.Symbol) int {
	if w.symbols[s] == 0 {
		w.symbols[s] = len(w.symbols) + 1
		w.tablef("s%d %s", w.symbols[s], w.describe(s))
	}
	return w.symbols[s]
}

func (w *encoder) describe(s *logic.Symbol) string {
	switch owner := w.names.owners[s]; {
	case s.Semantics != nil:
		if w.names.scope.LookupSemantics(s.Semantics.Name) != s.Semantics {
			w.err = fmt.Errorf("the semantics %s is hidden by another of its name", s.Semantics.Name)
		}
		if s.Kind == logic.OperatorName {
			return "operator " + word(s.Semantics.Name) + " " + word(s.Name)
		}
		return "semantics " + word(s.Semantics.Name)
	case s.Calendar != nil:
		return "calendar " + s.Name
	case values.BuiltinOf(s) != "":
		return "builtin " + s.Name + " " + w.sort(s.Params[0].Sort)
	case values.IsUnspecified(s):
		return "unspecified " + w.sort(s.Sort)
	case s.Outcome:
		return "outcome " + word(s.Name)
	case owner != nil:
		return "parameter " + word(owner.Name) + " " + word(s.Name)
	case w.names.declared(s.Name, s.Sort) == s && s.Sort == logic.Action:
		return "action " + word(s.Name)
	case w.names.declared(s.Name, s.Sort) == s:
		return "value " + word(s.Name)
	case slices.Contains(w.own, s):
		return "own " + word(s.Name) + " " + strconv.Itoa(slices.Index(namesakes(w.own, s.Name), s)+1)
	case s.Kind == logic.Member || s.Value != nil || s.Definition != nil:
		w.err = fmt.Errorf("%s has no name in this file", s.Name)
		return ""
	}
	name := s.Name
	if s.Kind == logic.Witness {
		name = "w" // its own may come from a binder's hint, which differs from run to run
	}
	words := []string{"new", kindWords[s.Kind], word(name), w.sort(s.Sort)}
	if s.Kind == logic.Parameter && s.Sort == logic.Action {
		words = append(words, rangeWords[s.Range])
	}
	for _, param := range s.Params {
		words = append(words, w.sort(param.Sort))
	}
	return strings.Join(words, " ")
}

// expr returns the number of e, or minus that of the formula that e negates.
func (w *encoder) expr(e *logic.Expr) int {
	if e.Op() == logic.OpNot && e.Arg(0).Op() != logic.OpNot {
		return -w.expr(e.Arg(0))
	}
	if number := w.exprs[e]; number != 0 {
		return number
	}
	for _, arg := range e.Args() {
		w.expr(arg)
	}
	head, symbol := e.Head(), 0
	if head.Symbol != nil {
		symbol = w.symbol(head.Symbol)
	}
	number := len(w.exprs) + 1
	w.exprs[e] = number
	line := append(appendNumbered(w.table, "e", number), ' ')
	line = append(line, head.Op.String()...)
	fields := fieldsOf(head.Op)
	if fields.symbol {
		line = appendNumbered(line, " s", symbol)
	}
	if fields.index {
		line = appendNumbered(line, " ", head.Index)
	}
	if fields.sort {
		line = append(line, " "+w.sort(head.Sort)...)
	}
	if head.Op == logic.OpText || head.Op == logic.OpNote {
		line = append(line, " "+quote(head.Text)...)
	} else if fields.text {
		line = append(line, " "+head.Text...)
	}
	for _, arg := range e.Args() {
		line = appendReference(line, " ", w.expr(arg))
	}
	w.table = append(line, '\n')
	return number
}

// headFields says which fields of a [logic.Head] an operator uses.
type headFields struct{ symbol, index, sort, text bool }

func fieldsOf(op logic.Op) headFields {
	switch op {
	case logic.OpRef, logic.OpOld, logic.OpApply, logic.OpObliged, logic.OpPermitted, logic.OpForbidden:
		return headFields{symbol: true}
	case logic.OpNote:
		return headFields{index: true, text: true}
	case logic.OpBound, logic.OpEach:
		return headFields{index: true, sort: true}
	case logic.OpRecur:
		return headFields{index: true}
	case logic.OpForall, logic.OpExists, logic.OpPick, logic.OpLambda:
		return headFields{sort: true}
	case logic.OpPeriod:
		return headFields{symbol: true, index: true, text: true}
	case logic.OpText, logic.OpForm:
		return headFields{sort: true, text: true}
	case logic.OpNumber:
		return headFields{text: true}
	}
	return headFields{}
}

func appendNumbered(text []byte, prefix string, n int) []byte {
	return strconv.AppendInt(append(text, prefix...), int64(n), 10)
}

func appendReference(text []byte, prefix string, n int) []byte {
	if n < 0 {
		return appendNumbered(append(text, prefix...), "!e", -n)
	}
	return appendNumbered(append(text, prefix...), "e", n)
}

func (w *encoder) write(text string)             { w.body = append(w.body, text...) }
func (w *encoder) numbered(prefix string, n int) { w.body = appendNumbered(w.body, prefix, n) }

// list writes a keyword and its items, or nothing if there are none.
func list[T any](w *encoder, keyword string, items []T, write func(T)) {
	if len(items) > 0 {
		w.write(keyword)
	}
	for _, item := range items {
		write(item)
	}
}

func (w *encoder) reference(e *logic.Expr) { w.body = appendReference(w.body, " ", w.expr(e)) }

func (w *encoder) formula(f sequent.Formula) {
	if f.Focused {
		w.body = appendReference(w.body, " *", w.expr(f.Expr))
	} else {
		w.reference(f.Expr)
	}
	if f.Ranks != nil {
		w.numbered(" r", w.rankList(f.Ranks))
	}
}

func (w *encoder) rankList(ranks *sequent.Ranks) int {
	if w.ranks[ranks] == 0 {
		w.ranks[ranks] = len(w.ranks) + 1
		line := fmt.Sprintf("r%d", w.ranks[ranks])
		for _, rank := range *ranks {
			line += fmt.Sprintf(" %s%d%s", below(rank.Below), rank.Level, appendReference(nil, " ", w.expr(rank.Fixpoint)))
		}
		w.tablef("%s", line)
	}
	return w.ranks[ranks]
}

// below is the sign before a level that stands for a smaller ordinal than its own.
func below(smaller bool) string {
	if smaller {
		return "<"
	}
	return ""
}

// abridge writes the words of a list from first on, and in place of a run of them where an earlier step has it.
func abridge[T ~int | ~int32](w *encoder, earlier *repeats[T], words []T, first int, write func(i int)) {
	for i := first; i < len(words); {
		run := earlier.longest(words[i:])
		if run.length == 0 {
			write(i)
			i++
			continue
		}
		w.numbered(" ", int(run.step)+1)
		w.numbered("[", int(run.first)+1)
		w.numbered("-", int(run.first+run.length))
		w.write("]")
		i += int(run.length)
	}
}

func (w *encoder) step(proof *sequent.Packed, position int, cited *spec.Claim) {
	line := &proof.Lines[position]
	formula := func(i int) { w.formula(written(proof, line, i)) }
	w.numbered("", position+1)
	w.write(" ")
	w.write(line.Rule.String())
	abridge(w, &w.literals, line.Literals[:line.OnLeft], 0, formula)
	w.write(" |-")
	abridge(w, &w.literals, line.Literals, int(line.OnLeft), formula)
	w.literals.add(line.Literals)
	if len(line.Premises) > 0 {
		w.write(" from")
	}
	abridge(w, &w.premises, line.Premises, 0, func(i int) { w.numbered(" ", line.Premises[i]+1) })
	w.premises.add(line.Premises)
	if line.Details != nil {
		w.details(line.Details, cited)
	}
	w.write("\n")
}

func (w *encoder) details(step *sequent.Details, cited *spec.Claim) {
	list(w, " with", step.Args, w.reference)
	list(w, " at", step.Sources, func(s sequent.Source) { w.numbered(" "+below(s.Lowered), s.Level) })
	for _, σ := range step.Instances {
		w.write(" where")
		w.substitution(σ)
	}
	if step.Lemma != nil {
		if cited == nil || w.names.claims[cited.Name] != cited {
			w.err = errors.New("the proof cites a theorem that has no name in this file")
			return
		}
		w.write(" cites " + word(cited.Name))
	}
}

// substitution writes symbols that already have numbers in their order, and then the rest by name.
func (w *encoder) substitution(σ logic.Substitution) {
	rank := func(s *logic.Symbol) uint { return uint(w.symbols[s] - 1) }
	for _, s := range slices.SortedFunc(maps.Keys(σ), func(a, b *logic.Symbol) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Name, b.Name))
	}) {
		w.numbered(" s", w.symbol(s))
		w.reference(σ[s])
	}
}

func (w *encoder) assignment(a logic.Assignment) {
	w.reference(a.Target)
	w.reference(a.Value)
}

func (w *encoder) model(m *model.Structure, instance logic.Substitution) {
	w.write("model")
	if len(instance) > 0 {
		w.write(" where")
		w.substitution(instance)
	}
	list(w, " domain", m.Domain, w.reference)
	list(w, " constants", m.Constants, w.assignment)
	list(w, " before", m.Before, w.assignment)
	w.write("\n")
	for i, state := range m.States {
		w.numbered("state ", i)
		list(w, " done", state.Done, w.reference)
		if state.Other {
			w.write(" other")
		}
		list(w, " values", state.Values, w.assignment)
		list(w, " next", state.Next, func(next int) { w.numbered(" ", next) })
		w.write("\n")
	}
}
