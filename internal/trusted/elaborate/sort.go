package elaborate

import (
	"strings"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// sort resolves the name of a sort of values in a system or a procedure.
func (r *resolver) sort(name syntax.Ident) *logic.Sort {
	written := r.writtenSort(name)
	if written == logic.Date {
		fail(name.Span, "a system or a procedure cannot hold a Date; write Time, or Int for the number of a day")
	}
	return logic.NewParam("", written).Sort
}

// writtenSort resolves the name of a sort of values, which may be Date or Time.
func (r *resolver) writtenSort(name syntax.Ident) *logic.Sort {
	if words := strings.Fields(name.Text); len(words) > 1 {
		sort, _ := r.compoundSort(words, name.Span)
		return sort
	}
	if _, isKind := kindRange(name.Text); isKind || name.Text == "Formula" || r.statementKind(name.Text) != nil {
		fail(name.Span, "only a define or a claim can have a parameter of kind %s; write a sort such as Int, Real or Bool", name.Text)
	}
	isArray := strings.HasSuffix(name.Text, "[]")
	if (isArray || r.entity(sorts, name.Text).class != nil) && r.unit != nil && r.procedure == nil && !r.hasObjects {
		fail(name.Span, "%s is a sort of objects, which only classes, procedures and defines can have", name.Text)
	}
	if isArray {
		return r.arrayClass(name).sort
	}
	found := r.lookup(key{sorts, name.Text}, name.Span)
	if found == nil && temporalSort(name.Text) != nil {
		return temporalSort(name.Text)
	} else if found == nil {
		panic(r.unknown(sorts, name.Text, name.Span, "sort", "write Int, Real, Bool, Date, Time or Party, or declare it with `sort` or `enum`"))
	}
	return found.sort
}

// temporalSort returns Date or Time by its name. A sort that a file declares under that name hides it.
func temporalSort(name string) *logic.Sort {
	switch name {
	case logic.Date.Name:
		return logic.Date
	case logic.Time.Name:
		return logic.Time
	}
	return nil
}

func kindRange(name string) (logic.Range, bool) {
	switch name {
	case "Step":
		return logic.Steps, true
	case "Sequence":
		return logic.Sequences, true
	}
	return logic.Actions, name == "Action"
}

// parameters makes a Parameter for each of params, and brings them into scope.
func (r *resolver) parameters(params []syntax.Param) []*logic.Symbol {
	checkDistinct(params)
	var symbols []*logic.Symbol
	for _, param := range params {
		symbol := &logic.Symbol{Name: param.Name.Text, Kind: logic.Parameter, Sort: logic.Bool}
		if kind, isKind := kindRange(param.Sort.Text); isKind {
			symbol.Sort, symbol.Range = logic.Action, kind
		} else if sort := r.statementKind(param.Sort.Text); sort != nil {
			symbol.Sort = sort
		} else if param.Sort.Text != "Formula" {
			symbol = logic.NewParam(symbol.Name, r.writtenSort(param.Sort)).Symbol(logic.Parameter)
		}
		symbols = append(symbols, r.bring(symbol))
	}
	return symbols
}

func checkDistinct(params []syntax.Param) {
	seen := map[string]bool{}
	for _, param := range params {
		if seen[param.Name.Text] {
			fail(param.Name.Span, "there are two parameters named `%s`; rename one", param.Name.Text)
		}
		seen[param.Name.Text] = true
	}
}

// statementKind returns the sort of a parameter that stands for statements, or nil. A sort of the file hides it.
func (r *resolver) statementKind(name string) *logic.Sort {
	for _, sort := range []*logic.Sort{logic.StatementSort, logic.UpdateSort} {
		if name == sort.Name && r.names[key{sorts, name}] == nil {
			return sort
		}
	}
	return nil
}

func describe(sort *logic.Sort) string {
	switch sort {
	case logic.Bool:
		return "a formula"
	case logic.Action:
		return "an action"
	}
	return "a value of sort " + sort.Name
}

// wantSort returns a value if it may stand where one of a sort does.
func wantSort(e *syntax.Expr, value *logic.Expr, sort *logic.Sort) *logic.Expr {
	advice := ""
	switch found := value.Sort(); {
	case sort.Accepts(found) || sort == logic.Time && found.Numeric() || isReference(sort) && found == nullSort:
		return value
	case sort == logic.Bool && found == logic.Date:
		advice = "; compare it with `today`, as in F(a) unless today > 2027-03-31"
	case sort == logic.Bool:
		advice = "; compare it with something"
	case sort == logic.Int && found == logic.Real:
		advice = "; write `div` for division of whole numbers, or floor(…), or declare a Real"
	case sort == logic.Date && isInstant(value):
		advice = "; write day_of(…) for the day of a time, or `today`"
	case sort == logic.Date:
		advice = "; write one such as 2027-03-31"
	case found == logic.Date && sort.Numeric():
		advice = "; declare a Date to hold it, or subtract another date, as in (today - due) / 1 day"
	}
	fail(e.Span, "expected %s, but this is %s%s", describe(sort), describe(value.Sort()), advice)
	return nil
}

// wantAlike refuses a second operand that has no sort in common with the first.
func wantAlike(e *syntax.Expr, first, second *logic.Expr) {
	withNull := isReference(first.Sort()) && isReference(second.Sort()) && (first.Sort() == nullSort || second.Sort() == nullSort)
	if widen(first.Sort()) != widen(second.Sort()) && !withNull {
		fail(e.Span, "expected %s, but this is %s", describe(first.Sort()), describe(second.Sort()))
	}
}

func widen(sort *logic.Sort) *logic.Sort {
	if sort == logic.Int {
		return logic.Real
	}
	return sort
}

// text elaborates a string, whose sort comes from its place.
func (r *resolver) text(e *syntax.Expr, sort *logic.Sort) *logic.Expr {
	if sort == nil {
		sort = r.onlyTextSort(e)
	}
	switch sort.Kind {
	case logic.References, logic.BuiltIn, logic.Maps, logic.Seqs:
		fail(e.Span, "expected %s, but this is a string; strings are the values of a `sort`", describe(sort))
	case logic.Enumerated:
		var names []string
		for _, member := range sort.Members {
			if member.Name == e.Text {
				return logic.Ref(member)
			}
			names = append(names, member.Name)
		}
		fail(e.Span, "%s is not a value of %s; %s", e, sort.Name, Suggest(e.Text, names, "it has "+strings.Join(names, ", ")))
	}
	return logic.Text(sort, e.Text)
}

func (r *resolver) onlyTextSort(e *syntax.Expr) *logic.Sort {
	var found []*logic.Sort
	for _, sort := range r.module.Sorts {
		if sort.Kind == logic.Opaque {
			found = append(found, sort)
		}
	}
	if len(found) == 0 && r.open && r.LookupSort("Text") == nil {
		found = append(found, &logic.Sort{Name: "Text", Kind: logic.Opaque})
		r.names[key{sorts, "Text"}] = &entity{sort: found[0]}
		r.module.Sorts = append(r.module.Sorts, found[0])
	}
	if len(found) != 1 {
		fail(e.Span, "nothing here says of which sort this string is; write it as in Invoice(%s), for a declared `sort Invoice`", e)
	}
	return found[0]
}
