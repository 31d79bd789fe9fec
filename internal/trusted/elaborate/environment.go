package elaborate

import "github.com/clprove/clprove/logic"

// An environment is the variables in scope at one place.
type environment struct {
	locals  []local // innermost last
	binders int     // how many quantifiers and fixpoints enclose this place
}

// A local is a parameter, a ?x, or else the variable of the binder at a level.
type local struct {
	name   string
	symbol *logic.Symbol
	level  int
	sort   *logic.Sort // as written; nil for a fixpoint's variable
}

func (l local) written() *logic.Sort {
	if l.symbol != nil {
		return l.symbol.Written()
	}
	return l.sort
}

// isValue reports whether l stands for a term or a truth value, and not for an action, a statement or any formula.
func (l local) isValue() bool {
	if s := l.symbol; s != nil {
		return s.Sort.OfValues() && len(s.Params) == 0 && (s.Sort != logic.Bool || s.Kind != logic.Parameter)
	}
	return l.sort != nil
}

func (r *environment) local(name string) *local {
	for i := len(r.locals) - 1; i >= 0; i-- {
		if r.locals[i].name == name {
			return &r.locals[i]
		}
	}
	return nil
}

// bring brings a symbol into scope.
func (r *environment) bring(symbol *logic.Symbol) *logic.Symbol {
	r.locals = append(r.locals, local{name: symbol.Name, symbol: symbol})
	return symbol
}

func (r *environment) scoped(read func()) {
	inScope := len(r.locals)
	read()
	r.locals = r.locals[:inScope]
}
