package english

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// isCondition reports whether a formula speaks of one state only.
func (r *Reader) isCondition(e *syntax.Expr) bool {
	switch e.Op {
	case syntax.Not, syntax.And, syntax.Or, syntax.Implies, syntax.Iff, syntax.If, syntax.Forall, syntax.Exists, syntax.Let:
		return !slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return !r.isCondition(arg) })
	case syntax.Name:
		named := func(c *spec.Contract) bool { return c.Name == e.Text || c.Name == e.Qualifier }
		return !r.inlined[e.Text] && !slices.ContainsFunc(r.module.Contracts, named)
	}
	return e.Op <= syntax.False || e.Op == syntax.Done
}

var comparisons = map[syntax.Op]string{
	syntax.Eq: "is", syntax.Ne: "is not", syntax.Lt: "is less than", syntax.Le: "is at most", syntax.Gt: "is more than", syntax.Ge: "is at least",
}

var ofTimes = map[syntax.Op]string{
	syntax.Lt: "is before", syntax.Le: "is no later than", syntax.Gt: "is after", syntax.Ge: "is no earlier than",
}

// counted undoes the parser's caution: it reads count(a) as a name with an argument, since a file may declare one.
func (r *Reader) counted(e *syntax.Expr) *syntax.Expr {
	if _, declared := r.symbols[e.Text]; e.Op != syntax.Name || e.Text != "count" || len(e.Args) != 1 || declared || r.defines[e.Text] != nil {
		return e
	}
	return syntax.Named(syntax.Aggregate, e.Text, e.Args[0], syntax.New(syntax.Window))
}

func (r *Reader) condition(e *syntax.Expr) string {
	args := e.Args
	joined := func(word string) string {
		var words []string
		for _, arg := range args {
			words = append(words, r.operandCondition(arg))
		}
		return strings.Join(words, " "+word+" ")
	}
	switch e.Op {
	case syntax.TwoWays:
		return r.condition(args[0])
	case syntax.True:
		return "all is as it is"
	case syntax.False:
		return "the impossible is so"
	case syntax.And:
		return joined("and")
	case syntax.Or:
		return joined("or")
	case syntax.Implies:
		return joined("only if")
	case syntax.Iff:
		return joined("just if")
	case syntax.Not:
		if before := earlier(args[0]); before != nil && before.Op == syntax.Name {
			return r.name(before) + " did not hold before the step"
		} else if args[0].Op == syntax.Name {
			return r.name(args[0]) + " does not hold"
		}
		return "it is not so that " + r.operandCondition(args[0])
	case syntax.Forall, syntax.Exists:
		return r.quantifier(e) + r.operandCondition(args[1])
	case syntax.Done:
		return "in the latest step " + r.closedEvent(args[0])
	case syntax.Name:
		if before := earlier(e); before != nil && before.Op == syntax.Name {
			return r.name(before) + " held before the step"
		}
		return r.name(e) + " holds"
	case syntax.Aggregate:
		return "it has" + r.happened(e)
	}
	verb := comparisons[e.Op]
	if verb == "" {
		return "`" + e.String() + "` holds"
	}
	if left := r.counted(args[0]); left.Op == syntax.Aggregate && left.Text == "count" && args[1].Op == syntax.Number && args[1].Text == "0" {
		if lead := map[syntax.Op]string{syntax.Eq: "it has not", syntax.Gt: "it has"}[e.Op]; lead != "" {
			return lead + r.happened(left)
		}
	}
	if ofTimes[e.Op] != "" && slices.ContainsFunc(args, r.isTime) {
		verb = ofTimes[e.Op]
	}
	if before := earlier(args[0]); before != nil && args[1].Op == syntax.Number {
		return r.term(before) + " was" + strings.TrimPrefix(verb, "is") + " " + r.term(args[1]) + " before the step"
	}
	return r.term(args[0]) + " " + verb + " " + r.term(args[1])
}

// earlier returns the x of old(x), or else nil.
func earlier(e *syntax.Expr) *syntax.Expr {
	if e.Op != syntax.Name || e.Text != "old" || len(e.Args) != 1 {
		return nil
	}
	return e.Args[0]
}

// isTime reports whether a term is the name of a date or of an instant.
func (r *Reader) isTime(e *syntax.Expr) bool {
	if _, bound := r.bound[e.Text]; bound || e.Op != syntax.Name {
		return false
	}
	declared, known := r.symbols[e.Text]
	return e.Text == "today" || e.Text == "now" || known && declared.As == logic.Date
}

// operandCondition is condition, with brackets round what has parts.
func (r *Reader) operandCondition(e *syntax.Expr) string {
	text := r.condition(e)
	joins := []syntax.Op{syntax.And, syntax.Or, syntax.Implies, syntax.Iff, syntax.Forall, syntax.Exists}
	if slices.Contains(joins, e.Op) || e.Op == syntax.Not && e.Args[0].Op != syntax.Name {
		return "(" + text + ")"
	}
	return text
}

func (r *Reader) closedEvent(e *syntax.Expr) string {
	r.acts++
	return r.operand(e, "some").clause()
}

func (r *Reader) happened(history *syntax.Expr) string {
	return " happened" + r.window(history.Args[1]) + " that " + r.closedEvent(history.Args[0])
}

func (r *Reader) window(w *syntax.Expr) string {
	switch {
	case w.Text == "":
		return " so far"
	case w.Text == "since":
		return " (since the last time that " + r.event(w.Args[0]) + ")"
	case len(w.Args) > 0:
		return " in the last " + r.term(w.Args[0])
	}
	return " " + strings.NewReplacer("in this ", "in this calendar ", "in previous ", "in the previous calendar ").Replace(w.Text)
}

// name reads a fact or a variable with its arguments.
func (r *Reader) name(e *syntax.Expr) string {
	if _, bound := r.bound[e.Text]; bound || e.Text == "old" {
		return r.term(e)
	}
	var args []string
	for _, arg := range e.Args {
		args = append(args, r.term(arg))
	}
	if args == nil {
		return quoted(e.Text)
	}
	return quoted(e.Text) + " of " + strings.Join(args, ", ")
}

// term keeps the signs of arithmetic, which everyone reads, and puts the rest in words.
func (r *Reader) term(e *syntax.Expr) string {
	if words := r.termInWords(e); words != "" {
		return words
	}
	return replaced(e, func(part *syntax.Expr) *syntax.Expr {
		words := r.termInWords(part)
		switch {
		case words == "":
			return nil
		case len(part.Args) > 0 && !strings.HasPrefix(words, "“"):
			words = "(" + words + ")"
		}
		return syntax.Named(syntax.Number, words)
	}).String()
}

// termInWords returns "" for a term that is best left as it is written.
func (r *Reader) termInWords(e *syntax.Expr) string {
	switch e = r.counted(e); e.Op {
	case syntax.TwoWays:
		return r.term(e.Args[0])
	case syntax.If:
		return r.term(e.Args[1]) + " if " + r.operandCondition(e.Args[0]) + ", and otherwise " + r.term(e.Args[2])
	case syntax.Aggregate:
		if r.folds && r.folded[e.String()] != "" {
			return quoted(r.folded[e.String()])
		} else if e.Text == "done" {
			return "whether " + r.condition(e)
		}
		times := "the times" + r.window(e.Args[1]) + " that " + r.closedEvent(e.Args[0])
		if e.Text == "count" {
			return "the number of " + strings.TrimPrefix(times, "the ")
		}
		which := map[string]string{"sum": "total", "min": "least", "max": "greatest"}[e.Text]
		return "the " + which + " of " + r.term(e.Args[2]) + " over " + times
	case syntax.Name:
		_, declared := r.symbols[e.Text]
		_, bound := r.bound[e.Text]
		switch party := r.module.Party; {
		case e.Text == "old" && len(e.Args) == 1:
			return "what " + r.term(e.Args[0]) + " was before the step"
		case bound || len(e.Args) > 0:
		case party != nil && slices.ContainsFunc(party.Members, func(m *logic.Symbol) bool { return m.Name == e.Text }):
			return "the " + spaced(e.Text)
		case declared || r.defines[e.Text] != nil:
			return quoted(e.Text)
		}
	}
	return ""
}
