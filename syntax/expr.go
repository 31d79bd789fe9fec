package syntax

// An Expr is a term, an action, a formula or a goal. Its [Op] says which fields it uses.
type Expr struct {
	Op        Op
	Text      string // a name, a literal or a unit
	Qualifier string // the part before the point in isp.delayed and cl2007.O(a)
	Args      []*Expr
	Span      Span
}

// New makes a node that has no place.
func New(op Op, args ...*Expr) *Expr { return &Expr{Op: op, Args: args} }

// Named makes a node with a Text, such as a [Name] or a [Mu], that has no place.
func Named(op Op, text string, args ...*Expr) *Expr { return &Expr{Op: op, Text: text, Args: args} }

// An Op is the kind of an [Expr]. The comments show Args in their order;
// "…" marks a chain, which is one node with two or more Args.
type Op uint8

// The kinds of [Expr].
const (
	Name     Op = iota + 1 // Text, or Text(Args); also ok, now, O_a, old(e), round(x, n)
	Number                 // Text is digits, perhaps with a point
	String                 // Text is the value
	Date                   // Text is a date, perhaps with a time
	Wildcard               // _
	Bind                   // ?Text
	TwoWays                // an argument such as a & b: Args are its readings as a formula or term, and as an action

	Neg      // -x
	Add      // x + y
	Sub      // x - y
	Mul      // x * y
	Quo      // x / y
	Div      // x div y
	Mod      // x mod y
	Power    // x ^ y
	Percent  // x%
	Through  // x to y, in a `for` or an `assignable`
	If       // if A then x else y
	Duration // x Text, as in 3 days or 2 steps
	Eq       // x = y
	Ne       // x != y
	Lt       // x < y
	Le       // x <= y
	Gt       // x > y
	Ge       // x >= y

	Aggregate // Text(g Window), as in count(…), or Text(x for g Window), where Args are g, Window, x
	Ranged    // Text(x for from <= k < to), where Args are the Name k, from, to, x
	Window    // Text, or Text x: nothing, `in last` Duration, `in this month`, `since` g

	Index   // x[y]
	Field   // x.Text, or x.Text(Args); after a bare name it is read as a Name with a Qualifier
	InState // x@Text
	Absent  // x†
	In      // x in y

	True
	False
	Not        // !A
	And        // A and B …
	Or         // A or B …
	Xor        // A (+) B …
	Implies    // A => B
	Iff        // A <=> B
	Until      // A until B
	Unless     // A unless B
	Always     // always A
	Eventually // eventually A
	Next       // next A
	Box        // [α]A
	Diamond    // <α>A
	Done       // done(g)
	Forall     // forall Text: Sort. A, where Sort is a Name
	Exists     // exists Text: Sort. A
	Lambda     // lambda Text: Sort. x
	Total      // sum Text: Sort. x
	Mu         // mu Text. A
	Nu         // nu Text. A
	Norm       // Text(α), where Text is O, P or F
	Within     // Norm within Duration Text, where Text is `separately` or empty
	By         // Norm by x Text, likewise
	For        // Norm for Duration
	Sometime   // Norm eventually
	Else       // N else A, where N is one of the five above; also written O_{A}(α)
	EndsOn     // A ends on g
	Pausing    // Duration while (A), which may stand for the Duration of a Within, For or After
	At         // [at x]A, where A is the first of the Args, as in the next two
	After      // [after Duration]A
	Every      // [every Duration from x to y]A, perhaps without y
	Let        // let Text = x in A

	Choice   // α + β …
	Sequence // α . β …
	Either   // g | h …
	Together // α & β …
	Leave    // !α
	Star     // α*
	Test     // A?
	Where    // g where (A)
	Exact    // {Args}
	Any      // any

	Updated    // Statements A, written {U} A
	Running    // Statements Statements A, written {U} [S]A
	Statements // S; T …, of any length
	Parallel   // S, T …
	Becomes    // x := t
	Asserting  // assert B
	Assuming   // assume B
	Branching  // if B Statements else Statements
	Looping    // while B invariant I progress D exit E forget Statements do Statements
	Each       // each Text Statements, which is only printed

	List      // A, B: one side of a sequent, of any length
	Sequent   // List |- List
	Satisfies // M |= A
	Complies  // M complies C
	Refines   // A refines B
)

// A level is how tightly an operator binds. Actions have a scale of their own.
type level uint8

const (
	levelGoal level = iota
	levelEndsOn
	levelIff
	levelImplies
	levelUntil
	levelOr
	levelAnd
	levelXor
	levelPrefix
	levelCompare
	levelIf
	levelSum
	levelProduct
	levelNeg
	levelPower
	levelDuration

	levelChoice
	levelSequence
	levelEither
	levelTogether
	levelLeave
	levelStar

	levelAtom
)

// A grouping is how an infix operator combines with others of its level.
type grouping uint8

const (
	notInfix grouping = iota
	groupsLeft
	groupsRight
	groupsNot // two in a row need brackets
	chains    // any number of operands make one node
)

// An operator says how an Op is written, for the parser and the printer alike.
type operator struct {
	text     string
	level    level
	grouping grouping
}

var operators = [...]operator{
	Name: {level: levelAtom}, Number: {level: levelAtom}, String: {level: levelAtom},
	Wildcard: {"_", levelAtom, notInfix}, Bind: {level: levelAtom}, TwoWays: {level: levelAtom},

	Neg: {"-", levelNeg, notInfix},
	Add: {"+", levelSum, groupsLeft}, Sub: {"-", levelSum, groupsLeft},
	Mul: {"*", levelProduct, groupsLeft}, Quo: {"/", levelProduct, groupsLeft},
	Div: {"div", levelProduct, groupsLeft}, Mod: {"mod", levelProduct, groupsLeft},
	Power: {"^", levelPower, groupsRight}, Percent: {level: levelDuration}, Through: {"to", levelIf, groupsNot},
	Date: {level: levelAtom}, Aggregate: {level: levelAtom}, Window: {level: levelAtom}, Ranged: {level: levelAtom},
	If: {level: levelIf}, Duration: {level: levelDuration},
	Eq: {"=", levelCompare, groupsNot}, Ne: {"!=", levelCompare, groupsNot},
	Lt: {"<", levelCompare, groupsNot}, Le: {"<=", levelCompare, groupsNot},
	Gt: {">", levelCompare, groupsNot}, Ge: {">=", levelCompare, groupsNot},

	Index: {level: levelAtom}, Field: {level: levelAtom}, InState: {level: levelAtom}, Absent: {level: levelAtom},
	In: {"in", levelCompare, groupsNot},

	True: {"true", levelAtom, notInfix}, False: {"false", levelAtom, notInfix},
	Not: {"!", levelPrefix, notInfix},
	And: {"and", levelAnd, chains}, Or: {"or", levelOr, chains}, Xor: {"(+)", levelXor, chains},
	Implies: {"=>", levelImplies, groupsRight}, Iff: {"<=>", levelIff, groupsNot},
	Until: {"until", levelUntil, groupsRight}, Unless: {"unless", levelUntil, groupsRight},
	Always: {"always ", levelPrefix, notInfix}, Eventually: {"eventually ", levelPrefix, notInfix},
	Next: {"next ", levelPrefix, notInfix},
	Box:  {level: levelPrefix}, Diamond: {level: levelPrefix}, Done: {"done", levelAtom, notInfix},
	Forall: {"forall", levelPrefix, notInfix}, Exists: {"exists", levelPrefix, notInfix},
	Lambda: {"lambda", levelPrefix, notInfix},
	Total:  {"sum", levelPrefix, notInfix},
	Mu:     {"mu", levelPrefix, notInfix}, Nu: {"nu", levelPrefix, notInfix},
	Norm:   {level: levelPrefix},
	Within: {"within", levelPrefix, notInfix}, By: {"by", levelPrefix, notInfix}, For: {"for", levelPrefix, notInfix},
	Sometime: {level: levelPrefix}, Else: {level: levelPrefix},
	EndsOn:  {"ends on", levelEndsOn, groupsLeft},
	Pausing: {level: levelDuration}, Let: {level: levelPrefix},
	At: {"at", levelPrefix, notInfix}, After: {"after", levelPrefix, notInfix}, Every: {"every", levelPrefix, notInfix},

	Choice: {"+", levelChoice, chains}, Sequence: {".", levelSequence, chains},
	Either: {"|", levelEither, chains}, Together: {"&", levelTogether, chains},
	Leave: {"!", levelLeave, notInfix}, Star: {level: levelStar},
	Test: {level: levelAtom}, Where: {level: levelAtom}, Exact: {level: levelAtom}, Any: {"any", levelAtom, notInfix},

	Updated: {level: levelPrefix}, Running: {level: levelPrefix}, Statements: {level: levelAtom},
	Asserting: {text: "assert "}, Assuming: {text: "assume "},

	List: {}, Sequent: {},
	Satisfies: {"|=", levelGoal, groupsNot}, Complies: {"complies", levelGoal, groupsNot},
	Refines: {"refines", levelGoal, groupsNot},
}

// Text returns how an infix operator is written.
func (op Op) Text() string { return operators[op].text }

// IsAction reports whether op is one that only actions have.
func (op Op) IsAction() bool { return Choice <= op && op <= Any }
