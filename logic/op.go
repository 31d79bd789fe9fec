package logic

// Op is the outermost operator of an expression. The comments give the
// operands in order. Those marked "core" are all that [Translate] leaves of a
// formula. Terms stay as they are.
type Op uint8

// Terms. Ref, Old, Bound and Ite are formulas when their sort is Bool.
const (
	OpRef    Op = iota // core: a symbol and its arguments; an action if the symbol is one
	OpOld              // core: a variable and its arguments, read in the previous state
	OpBound            // core: the variable of a Forall, Exists or Pick
	OpNumber           // of sort Int if it is whole, and else Real
	OpText             // a quoted value of an opaque sort; different texts are different values
	OpAdd              // x + y
	OpSub              // x - y
	OpMul              // x * y
	OpDivide           // x / y, of sort Real
	OpDiv              // x div y
	OpMod              // x mod y
	OpNegate           // -x
	OpRound            // round(x, digits), halves away from zero; digits is a whole Number
	OpIte              // if B then x else y
	OpFloor            // floor(x), of sort Int
	OpDate             // the day with a number, of sort Date; not core
	// OpForm means its first operand, and is not core. It is shown as its Text with
	// the other operands, as min(x, y) is. The Sort of its head may be Date or Time.
	OpForm
	OpPeriod // its length, and the condition under which it runs; see [PeriodOf]
	OpLambda // binds a Bound: the map, of the Sort of its head, that takes each key to its operand
	OpSelect // core: m[k], of a map or a sequence
	OpSeqOf  // the sequence m[0], …, m[n-1], of m and n; it is empty unless n is positive
	OpLength // of a sequence

	// Formulas.

	OpTrue      // core
	OpNot       // core: never of another Not
	OpAnd       // core
	OpNext      // core: A holds in every successor
	OpNu        // core: binds a Recur
	OpRecur     // core: the variable of a Mu or Nu
	OpForall    // core: binds a Bound
	OpEqual     // core: of two terms that are not formulas
	OpLess      // core
	OpOk        // core
	OpContains  // core: the step into this state holds all these actions, counted; see [Translate]
	OpExactly   // core: the step into this state is this multiset of actions
	OpMarkO     // core: O_a; of a step, every action in it is marked
	OpMarkF     // core: F_a; of a step, some action in it is marked
	OpBox       // [α]A; core while a parameter keeps α from being taken apart
	OpApply     // offer(α, K) and its like; core on the same terms as Box
	OpFalse     // false
	OpOr        // A or B
	OpImplies   // A => B
	OpIff       // A <=> B
	OpExists    // binds a Bound
	OpMu        // binds a Recur
	OpNotEqual  // x != y
	OpAtMost    // x <= y
	OpGreater   // x > y
	OpAtLeast   // x >= y
	OpDone      // done(g)
	OpDiamond   // <α>A
	OpAlways    // always A
	OpFinally   // eventually A
	OpUntil     // A until B
	OpUnless    // A unless B
	OpObliged   // O(α); its symbol names the semantics. O(α) (+) O(β) is O(α + β)
	OpPermitted // P(α), likewise
	OpForbidden // F(α), likewise

	// The first operand of the next six is an Obliged, Permitted or Forbidden.
	// A reparation that was not written is true.

	OpElse        // O(α) else A, F(α) else A
	OpWithinSteps // O(g) within n steps else A; n is a positive whole Number
	OpSometime    // O(g) eventually
	OpWithinTime  // O(g) within Period else A
	OpBy          // O(g) by Period else A
	OpFor         // F(g) for Period else A, P(g) for Period
	OpEndsOn      // A ends on g

	// The first operand of the next three is A, and the second is a Period.

	OpAt    // [at T]A
	OpAfter // [after D]A
	OpEvery // [every D from first to last]A, perhaps without last; see [DatesOf]

	OpLet // let x = t in A, whose operand is forall x. x = t => A; see [LetOf]

	// Actions.

	OpAny    // any
	OpEmpty  // {}
	OpExact  // α with each step matched exactly: {a, b} is Exact(Both(a, b)); see [Semantics.Matching]
	OpChoice // α + β
	OpSeq    // α . β
	OpEither // g | h
	OpBoth   // α & β
	OpLeave  // !α
	OpStar   // α*
	OpTest   // B?
	OpWhere  // g where B

	// OpPick binds a Bound in an action: α for some value. It stands for a `_`,
	// and for a `?x` that is used only inside the action. A `?x` that the
	// formula after the action uses is a quantifier instead: [pay(?x)]A is
	// forall x. [pay(x)]A, and so is F(pay(?x)) else A, and <pay(?x)>A has exists.
	OpPick

	// Formulas about statements. They are core while they hold a parameter.

	OpUpdated // {S} A: A holds once the assignments of S are made
	OpRun     // {U} [S] A: after U, no assertion of S fails, and A holds at its end

	// Statements; see [Execute]. One that asserts and assumes nothing has UpdateSort.

	OpSkip
	OpAssign   // x := t
	OpThen     // S; T. It makes a list, which ends in Skip or in a parameter
	OpParallel // S, T: both start from the same values, and they write different variables
	OpIf       // if B { S } else { T }
	OpEach     // each x { S }, which binds a Bound. A variable gets its entries for x, its argument number Index, from S
	OpAssert   // assert B
	OpAssume   // assume B
	OpWhile    // while B invariant I progress D exit E forget { V } do { S }

	// OpNote means what its operand, a statement or a formula, does. With an Index, which
	// tells where it comes from, its Text is a label. Without one, the Text is shown in its place.
	OpNote

	opCount
)

// A shape is what an operator takes and gives. A nil sort is any sort of term.
type shape struct {
	name   string
	result *Sort
	args   []*Sort
	traits Traits
}

var (
	formula1   = []*Sort{Bool}
	formula2   = []*Sort{Bool, Bool}
	action1    = []*Sort{Action}
	action2    = []*Sort{Action, Action}
	real2      = []*Sort{Real, Real}
	term2      = []*Sort{nil, nil}
	modality   = []*Sort{Action, Bool}
	deadline   = []*Sort{Bool, Real, Bool}
	statement2 = []*Sort{StatementSort, StatementSort}
)

var shapes = [opCount]shape{
	OpRef:    {name: "ref"},
	OpOld:    {name: "old", traits: ReadsPast},
	OpBound:  {name: "bound", traits: Data},
	OpNumber: {name: "number", traits: Data},
	OpText:   {name: "text", traits: Data},
	OpAdd:    {"add", nil, real2, 0},
	OpSub:    {"sub", nil, real2, 0},
	OpMul:    {"mul", nil, real2, 0},
	OpDivide: {"divide", Real, real2, Divides},
	OpDiv:    {"div", Int, []*Sort{Int, Int}, Divides},
	OpMod:    {"mod", Int, []*Sort{Int, Int}, Divides},
	OpNegate: {"negate", nil, []*Sort{Real}, 0},
	OpRound:  {"round", Real, []*Sort{Real, Int}, 0},
	OpIte:    {"ite", nil, []*Sort{Bool, nil, nil}, 0},
	OpFloor:  {"floor", Int, []*Sort{Real}, 0},
	OpDate:   {"date", Date, []*Sort{Int}, 0},
	OpForm:   {name: "form"},
	OpPeriod: {"period", Real, []*Sort{Real, Bool}, Periodic},
	OpLambda: {name: "lambda"},
	OpSelect: {name: "select"},
	OpSeqOf:  {name: "seqof"},
	OpLength: {name: "length", result: Int},

	OpTrue:      {"true", Bool, nil, 0},
	OpNot:       {"not", Bool, formula1, 0},
	OpAnd:       {"and", Bool, formula2, 0},
	OpNext:      {"next", Bool, formula1, Modal},
	OpNu:        {"nu", Bool, formula1, Modal},
	OpRecur:     {"recur", Bool, nil, Modal},
	OpForall:    {"forall", Bool, formula1, Data | Quantifies},
	OpEqual:     {"equal", Bool, term2, 0},
	OpLess:      {"less", Bool, real2, 0},
	OpOk:        {"ok", Bool, nil, ReadsStep},
	OpContains:  {"contains", Bool, nil, ReadsStep},
	OpExactly:   {"exactly", Bool, nil, ReadsStep},
	OpMarkO:     {"marko", Bool, action1, ReadsMarks},
	OpMarkF:     {"markf", Bool, action1, ReadsMarks},
	OpBox:       {"box", Bool, modality, Modal},
	OpApply:     {"apply", Bool, modality, Modal},
	OpFalse:     {"false", Bool, nil, 0},
	OpOr:        {"or", Bool, formula2, 0},
	OpImplies:   {"implies", Bool, formula2, 0},
	OpIff:       {"iff", Bool, formula2, 0},
	OpExists:    {"exists", Bool, formula1, Data | Quantifies},
	OpMu:        {"mu", Bool, formula1, Modal},
	OpNotEqual:  {"notequal", Bool, term2, 0},
	OpAtMost:    {"atmost", Bool, real2, 0},
	OpGreater:   {"greater", Bool, real2, 0},
	OpAtLeast:   {"atleast", Bool, real2, 0},
	OpDone:      {"done", Bool, action1, ReadsStep},
	OpDiamond:   {"diamond", Bool, modality, Modal},
	OpAlways:    {"always", Bool, formula1, Modal},
	OpFinally:   {"eventually", Bool, formula1, Modal},
	OpUntil:     {"until", Bool, formula2, Modal},
	OpUnless:    {"unless", Bool, formula2, Modal},
	OpObliged:   {"obliged", Bool, action1, Modal},
	OpPermitted: {"permitted", Bool, action1, Modal},
	OpForbidden: {"forbidden", Bool, action1, Modal},

	OpElse:        {"else", Bool, formula2, Modal},
	OpWithinSteps: {"withinsteps", Bool, []*Sort{Bool, Int, Bool}, Modal},
	OpSometime:    {"sometime", Bool, formula1, Modal},
	OpWithinTime:  {"withintime", Bool, deadline, Modal},
	OpBy:          {"by", Bool, deadline, Modal},
	OpFor:         {"for", Bool, deadline, Modal},
	OpEndsOn:      {"endson", Bool, []*Sort{Bool, Action}, Modal},
	OpAt:          {"at", Bool, deadline[:2], Modal},
	OpAfter:       {"after", Bool, deadline[:2], Modal},
	OpEvery:       {"every", Bool, []*Sort{Bool, Real, Int, Int}, Modal},
	OpLet:         {"let", Bool, formula1, 0},

	OpAny:    {"any", Action, nil, 0},
	OpEmpty:  {"empty", Action, nil, 0},
	OpExact:  {"exact", Action, action1, 0},
	OpChoice: {"choice", Action, action2, 0},
	OpSeq:    {"seq", Action, action2, 0},
	OpEither: {"either", Action, action2, 0},
	OpBoth:   {"both", Action, action2, 0},
	OpLeave:  {"leave", Action, action1, 0},
	OpStar:   {"star", Action, action1, 0},
	OpTest:   {"test", Action, formula1, 0},
	OpWhere:  {"where", Action, modality, 0},
	OpPick:   {"pick", Action, action1, Data | Quantifies},

	OpUpdated:  {"updated", Bool, []*Sort{StatementSort, Bool}, Modal},
	OpRun:      {"run", Bool, []*Sort{StatementSort, StatementSort, Bool}, Modal},
	OpSkip:     {"skip", UpdateSort, nil, 0},
	OpAssign:   {"assign", UpdateSort, term2, 0},
	OpThen:     {"then", UpdateSort, statement2, 0},
	OpParallel: {"parallel", UpdateSort, statement2, 0},
	OpIf:       {"if", UpdateSort, []*Sort{Bool, StatementSort, StatementSort}, 0},
	OpEach:     {"each", UpdateSort, []*Sort{StatementSort}, Data | Quantifies},
	OpAssert:   {"assert", StatementSort, formula1, 0},
	OpAssume:   {"assume", StatementSort, formula1, 0},
	OpWhile:    {"while", StatementSort, []*Sort{Bool, Bool, Bool, Bool, UpdateSort, StatementSort}, 0},
	OpNote:     {"note", Bool, formula1, 0},
}

// String returns the name by which saved proofs know the operator.
func (op Op) String() string { return shapes[op].name }

// OpNamed is the inverse of [Op.String].
func OpNamed(name string) (Op, bool) {
	for op := range opCount {
		if shapes[op].name == name {
			return op, true
		}
	}
	return 0, false
}

// Binds reports whether the operator binds a variable in its one operand.
func (op Op) Binds() bool {
	return op == OpForall || op == OpExists || op == OpPick || op == OpEach || op == OpMu || op == OpNu || op == OpLambda
}

// Traits is a set of features that occur somewhere in an expression.
type Traits uint16

// The traits.
const (
	Modal      Traits = 1 << iota // a modality, a norm or a fixpoint
	ReadsState                    // a variable of the present state
	ReadsPast                     // a variable of the previous state
	ReadsStep                     // done or ok
	ReadsMarks                    // O_a or F_a
	Data                          // a term, a constant, an argument or a quantifier
	Quantifies                    // a quantifier
	Divides                       // /, div or mod
	Schematic                     // a Parameter
	Witnessed                     // a Witness
	Periodic                      // a period
	Compound                      // a map, a sequence or a defined function
)
