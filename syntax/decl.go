package syntax

// A File is the declarations of one source, in their order.
type File struct {
	Source *Source
	Decls  []Decl
	// Skipped holds the names in what could not be parsed. That one of them is
	// not declared follows from an error that has been reported.
	Skipped map[string]bool
}

// A Decl is a pointer to one of the types whose names end in Decl.
type Decl interface {
	// Place covers the declaration from its keyword to its last token.
	Place() Span
	setPlace(Span)
}

func (s *Span) setPlace(to Span) { *s = to }

// An Ident is a name, or a string's value, where it is written. Its Text is "" if it was left out.
type Ident struct {
	Text string
	Span Span
}

// A Param is "Name: Sort". The sort may be a kind: Formula, Action, Sequence or Step.
type Param struct {
	Name, Sort Ident
}

// A Signature is a name with its parameters, if it has any.
type Signature struct {
	Name   Ident
	Params []Param
}

// UseSemanticsDecl is `semantics cl2007` or `semantics "mine.cl"`.
type UseSemanticsDecl struct {
	Span
	Name   Ident
	IsPath bool
}

// SemanticsDecl is `semantics Name { … }`.
type SemanticsDecl struct {
	Span
	Name       Ident
	ExactSteps bool // steps exact, rather than steps contain
	PlainSteps bool
	UsesOK     bool
	UsesMarks  bool
	Operators  []*OperatorDef
	Norms      []*NormDef
}

// An OperatorDef is a recursion on actions: `operator Name(Rest) { step g: … choice: … test B: … }`.
type OperatorDef struct {
	Name, Rest Ident
	StepVar    Ident
	Step       *Expr
	Either     bool // choice: either, rather than choice: both
	TestVar    Ident
	Test       *Expr
}

// A NormDef is `O(Param) := Body`, or the same for P or F.
type NormDef struct {
	Name, Param Ident
	Body        *Expr
}

// ImportDecl is `import "Path"`.
type ImportDecl struct {
	Span
	Path Ident
}

// CalendarDecl is `calendar { … }`.
type CalendarDecl struct {
	Span
	Zone                Ident
	Workdays            [][2]Ident // each from one day to another
	Opens, Closes       Ident
	Holidays, Countries []Ident
	Rolls               bool
}

// PartyDecl is `party a, b`.
type PartyDecl struct {
	Span
	Names []Ident
}

// EnumDecl is `enum Name { a, b }`.
type EnumDecl struct {
	Span
	Name   Ident
	Values []Ident
}

// SortDecl is `sort A, B`.
type SortDecl struct {
	Span
	Names []Ident
}

// VarDecl is a `const`, a `var`, or a `fact`, which is a var whose Sort is Bool.
type VarDecl struct {
	Span
	Const   bool
	Names   []Signature
	Sort    Ident
	Value   *Expr // after "=", or nil
	Updates []Update
}

// An Update is `on Step := Value`, which makes a var one that the contract keeps.
type Update struct {
	Step, Value *Expr
}

// ActionDecl is `action a, b(x: Int) by client`, or the same with `power`.
type ActionDecl struct {
	Span
	Power   bool
	Actions []ActionSignature
}

// An ActionSignature is one declared action, with the party or parameter that answers for it.
type ActionSignature struct {
	Signature
	Phrase string // what it is in English, with {x} for the parameter x; or ""
	By     Ident
}

// ConflictDecl is `conflict a # b` or `exclusive a, b, c`: no step has two of the Actions.
type ConflictDecl struct {
	Span
	Actions []*Expr
}

// AssumeDecl is `assume Name: Body`. The name is optional.
type AssumeDecl struct {
	Span
	Name Ident
	Body *Expr
}

// DefineDecl is `define Name(Params) := Body`.
type DefineDecl struct {
	Span
	Signature
	Body *Expr
}

// FunctionDecl is `function Name(Params): Result decreases Decreases := Body`. The measure is optional.
type FunctionDecl struct {
	Span
	Signature
	Result    Ident
	Decreases []*Expr
	Body      *Expr
}

// ContractDecl is `contract Name { Clauses }`.
type ContractDecl struct {
	Span
	Name    Ident
	Clauses []*Clause
}

// A Clause is `clause Name "Text" initially overrides a, b: Body`.
type Clause struct {
	Span
	Name      Ident
	Text      string
	Initially bool
	Overrides []Ident
	Body      *Expr
}

// A ClaimKind is the keyword of a [ClaimDecl].
type ClaimKind string

// The kinds of claim.
const (
	Theorem ClaimKind = "theorem"
	Lemma   ClaimKind = "lemma" // a theorem that later claims use without being told
	Refute  ClaimKind = "refute"
	Satisfy ClaimKind = "satisfy"
	Axiom   ClaimKind = "axiom"
)

// ClaimDecl is `theorem Name(Params): Goal`, or the same with another [ClaimKind].
type ClaimDecl struct {
	Span
	Kind ClaimKind
	Signature
	Goal   *Expr
	Proof  *Step   // the block from `proof` to `qed`, or nil
	Taclet *Taclet // of a theorem that is written as a taclet; Goal then says that it is sound
}

// ModelDecl is `model Name { States and Edges }`.
type ModelDecl struct {
	Span
	Name   Ident
	States []State
	Edges  []Edge
}

// A State is `state Name { busy, !late, traffic = 150 }`.
type State struct {
	Name   Ident
	Values []*Expr
}

// An Edge is `From -> To: Label`, perhaps marked `violation`.
type Edge struct {
	From, To  Ident
	Label     *Expr
	Violation bool
}
