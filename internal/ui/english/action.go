package english

import (
	"slices"
	"strings"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// An act is an action as a subject and what it does.
type act struct {
	subject string
	base    string // as after "must"
	present string // as after the subject
	// compound says that words put after it might seem to belong to its last part.
	compound bool
}

// everyone is the subject of what is forbidden whoever does it.
const everyone = "anyone"

// clause says that the act is done.
func (a act) clause() string {
	if a.subject == "it" {
		return a.present
	}
	return a.subject + " " + a.present
}

// impersonal makes an act of what has no one subject.
func impersonal(clause string) act { return act{"it", "happen that " + clause, clause, true} }

// event says that an action is done.
func (r *Reader) event(e *syntax.Expr) string {
	r.acts++
	return r.act(e, "some").clause()
}

// act reads an action. A `_` is "some" value or "any".
func (r *Reader) act(e *syntax.Expr, some string) act {
	e = r.expanded(e)
	switch e.Op {
	case syntax.TwoWays:
		return r.act(e.Args[1], some)
	case syntax.Name:
		return r.basic(e, some)
	case syntax.Any:
		return impersonal("any step is taken")
	case syntax.Either:
		return r.joined(e, some, "or", "")
	case syntax.Choice:
		return r.joined(e, some, "or", ", as a free choice")
	case syntax.Together:
		return r.joined(e, some, "and", " in one step")
	case syntax.Sequence:
		return r.joined(e, some, "and directly after that", "")
	case syntax.Exact:
		if len(e.Args) == 0 {
			return impersonal("nothing at all is done")
		}
		return r.joined(e, some, "and", ", with nothing else done in that step")
	case syntax.Where:
		a, acts := r.operand(e.Args[0], some), r.acts
		rest := " in such a way that " + r.condition(e.Args[1])
		r.acts = acts
		return act{a.subject, a.base + rest, a.present + rest, true}
	case syntax.Leave:
		if omitted := r.omitted(r.expanded(e.Args[0])); omitted != "" {
			return impersonal("a step is taken in which " + omitted)
		}
		return impersonal("the run departs from one in which " + r.operand(e.Args[0], "some").clause())
	case syntax.Star:
		return impersonal("any number of times, " + r.operand(e.Args[0], some).clause())
	case syntax.Test:
		return impersonal("it is found that " + r.operandCondition(e.Args[0]))
	}
	return impersonal("`" + e.String() + "` is done")
}

// omitted says that a declared action is not done. It returns "" for any other action.
func (r *Reader) omitted(e *syntax.Expr) string {
	if declared, known := r.actions[e.Text]; e.Op != syntax.Name || !known || declared.Outcome || len(declared.Params) != len(e.Args) {
		return ""
	}
	switch a := r.basic(e, "any"); {
	case a.subject == everyone:
		return "no one " + a.present
	case strings.HasPrefix(a.base, "be "):
		return a.subject + " is not" + strings.TrimPrefix(a.base, "be")
	default:
		return a.subject + " does not " + a.base
	}
}

// operand is act, with brackets round what has parts.
func (r *Reader) operand(e *syntax.Expr, some string) act {
	a := r.act(e, some)
	switch {
	case !a.compound:
		return a
	case a.subject == "it":
		return impersonal("(" + a.present + ")")
	}
	return act{a.subject, "(" + a.base + ")", "(" + a.present + ")", true}
}

func (r *Reader) joined(e *syntax.Expr, some, conjunction, end string) act {
	var acts []act
	var bases, presents, clauses []string
	for _, arg := range e.Args {
		a := r.operand(arg, some)
		acts, bases, presents, clauses = append(acts, a), append(bases, a.base), append(presents, a.present), append(clauses, a.clause())
	}
	join := func(words []string) string { return strings.Join(words, " "+conjunction+" ") + end }
	subject := acts[0].subject
	// "Someone" said once would be one person, where each action may have its own.
	if !strings.HasPrefix(subject, "the ") || slices.ContainsFunc(acts, func(a act) bool { return a.subject != subject }) {
		return impersonal(join(clauses))
	}
	return act{subject, join(bases), join(presents), true}
}

// basic reads a declared action, by its phrase if it has one. No argument is left out.
func (r *Reader) basic(e *syntax.Expr, some string) act {
	declared, known := r.actions[e.Text]
	if outcome := map[string]string{"violated": "is violated", "met": "is fulfilled"}[e.Text]; !known && outcome != "" && len(e.Args) == 1 {
		clause := e.Args[0]
		for clause.Op == syntax.Sequence || clause.Op == syntax.TwoWays { // c.payment may have been read as two steps
			clause = clause.Args[len(clause.Args)-1]
		}
		if len(r.module.Contracts) > 1 {
			clause = syntax.Named(syntax.Name, strings.ReplaceAll(e.Args[0].String(), " ", ""))
		}
		return act{"clause " + quoted(clause.Text), "be" + strings.TrimPrefix(outcome, "is"), outcome, false}
	} else if !known || len(declared.Params) != len(e.Args) {
		return impersonal("`" + e.String() + "` is done")
	}
	phrase, subject := r.phrases[e.Text], ""
	if declared.By != nil {
		subject = "the " + spaced(declared.By.Name)
	}
	if declared.By != nil || declared.ByParam > 0 {
		phrase = uncapitalized(phrase)
	}
	var rest []string
	towards := ""
	values := map[string]string{}
	for i, param := range declared.Params {
		hole, open := "{"+param.Name+"}", e.Args[i].Op == syntax.Wildcard
		values[hole] = r.argument(e.Args[i], param, some)
		switch {
		case i+1 == declared.ByParam && open:
			subject = map[string]string{"some": "someone", "any": everyone}[some]
		case i+1 == declared.ByParam:
			subject = values[hole]
		case strings.Contains(phrase, hole):
			phrase, values[hole] = withNounOnce(phrase, hole, values[hole], nounOf(param))
		case open && param.Sort == logic.Bool: // either value will do, so there is nothing to say
		case slices.Contains(prepositions, param.Name):
			towards += " " + param.Name + " " + values[hole]
		case param.Sort == logic.Bool:
			rest = append(rest, quoted(param.Name)+" being "+values[hole])
		case open || param.Sort.Kind == logic.Opaque:
			rest = append(rest, values[hole])
		default:
			rest = append(rest, strings.TrimSpace(spaced(param.Name)+" "+values[hole]))
		}
	}
	with := towards
	if rest != nil {
		with += " with " + series(rest, "and")
	}
	filled := func(text string) string {
		return syntax.PhraseHole().ReplaceAllStringFunc(text, func(hole string) string { return values[hole] }) + with
	}
	switch {
	case subject == "" && phrase == "":
		return act{quoted(e.Text) + with, "happen", "happens", false}
	case subject == "":
		return act{filled(phrase), "happen", "happens", false}
	case phrase == "":
		return act{subject, "do " + quoted(e.Text) + with, "does " + quoted(e.Text) + with, false}
	}
	return act{subject, filled(phrase), filled(conjugated(phrase)), false}
}

func (r *Reader) argument(e *syntax.Expr, param logic.Param, some string) string {
	noun := nounOf(param)
	if e.Op == syntax.Wildcard {
		return some + " " + noun
	}
	value := e.Text
	if e.Op == syntax.Bind {
		_, declared := r.symbols[e.Text]
		act, met := r.bound[e.Text]
		// A name that is bound again matches every value, the old one too.
		if r.bound[e.Text] = r.acts; declared || met && act != r.acts {
			return some + " " + noun + " (from here on called " + value + ")"
		}
	} else {
		value = r.term(e)
	}
	if param.Sort.Kind == logic.Opaque {
		return noun + " " + value
	}
	return value
}
