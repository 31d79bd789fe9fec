package logic

// SortKind says what the values of a sort are.
type SortKind uint8

// The kinds of sort.
const (
	BuiltIn    SortKind = iota // Bool, Int, Real, and the sorts of actions and statements
	Enumerated                 // an enum, or Party: exactly its Members
	Opaque                     // declared by `sort`: at least one value, and no structure
	Maps                       // see [MapOf]
	Seqs                       // see [SeqOf]
	References                 // a class, as it is written; its values are Ints
)

// A Sort is a set of values. Sorts are compared by pointer.
type Sort struct {
	Name    string
	Kind    SortKind
	Members []*Symbol

	Key, Element *Sort   // of Maps and Seqs
	Outside      *Symbol // of Seqs: the constant that each has where it has no element
}

// The built-in sorts. Formulas have sort Bool, and actions have sort Action.
// Updates are among the statements as Int is a part of Real.
var (
	Bool          = &Sort{Name: "Bool"}
	Int           = &Sort{Name: "Int"}
	Real          = &Sort{Name: "Real"}
	Action        = &Sort{Name: "Action"}
	StatementSort = &Sort{Name: "Statement"}
	UpdateSort    = &Sort{Name: "Update"}
)

// OfValues reports whether s is a sort of terms or formulas, and not of actions or statements.
func (s *Sort) OfValues() bool { return s != Action && !StatementSort.Accepts(s) }

// Numeric reports whether s is Int or Real.
func (s *Sort) Numeric() bool { return s == Int || s == Real }

// Accepts reports whether a value of sort t may stand where s is wanted.
func (s *Sort) Accepts(t *Sort) bool {
	return s == t || s == Real && t == Int || s == StatementSort && t == UpdateSort
}

// Finite reports whether the values of s can be listed.
func (s *Sort) Finite() bool { return s == Bool || s.Kind == Enumerated }

// Values lists the values of a [Sort.Finite] sort, false before true.
func (s *Sort) Values() []*Expr {
	if s == Bool {
		return []*Expr{False, True}
	}
	return Refs(s.Members)
}

// SymbolKind says what a name stands for.
type SymbolKind uint8

// The kinds of symbol.
const (
	Constant      SymbolKind = iota // the same in every state
	Variable                        // may differ from state to state; a fact is a Bool variable
	ActionName                      // a basic action
	Member                          // a value of an enumerated sort
	Parameter                       // any term, action, statement or formula of its sort, even one that differs between states
	Witness                         // any value, the same in every state; made by proofs, and in no law
	OperatorName                    // an operator of a semantics, such as offer
	SemanticsName                   // a semantics, as carried by its O, P and F
)

// A Symbol is a declared name. Symbols are compared by pointer.
type Symbol struct {
	ref [1]exprSlot // its Ref, if it takes no arguments

	Name   string
	Kind   SymbolKind
	Sort   *Sort
	Params []Param // of an action, or of a variable with arguments

	Value      *Expr      // of a Constant that is given one
	Definition *Body      // of a Constant that is a defined function
	Range      Range      // of a Parameter of sort Action
	Origin     any        // the declaration that it is a part of, for the package that made it
	Operator   *Operator  // of an OperatorName
	Semantics  *Semantics // of an OperatorName or a SemanticsName

	As      *Sort     // Date or Time, if its values are written so
	ShownIn *Calendar // the calendar in whose zone times among its values and arguments are shown

	History *History // of a hidden Variable
	Power   bool     // of an ActionName that has effect only while it is permitted
	Outcome bool     // of a hidden ActionName, for violated(c) or met(c)
	ByTime  bool     // of an Outcome that time alone can bring about

	Calendar *Calendar // of a Constant that is a Function of it
	Function CalendarFunction
}

// A Param is a declared argument of an action or a variable.
type Param struct {
	Name string
	Sort *Sort
	As   *Sort // Date or Time, if its values are written so
}

// Now is the built-in variable `now`: the time in seconds.
var Now = &Symbol{Name: "now", Kind: Variable, Sort: Real, As: Time}
