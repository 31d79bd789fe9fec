package logic

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// maxDigits bounds round(x, digits), whose meaning holds 10 to that power.
const maxDigits = 1000

// infer checks a new expression, and fills in what follows from its parts.
func (e *Expr) infer() error {
	if e.Op() >= opCount {
		return errors.New("unknown operator")
	}
	e.sort, e.traits = shapes[e.Op()].result, shapes[e.Op()].traits
	want, err := e.inferHead()
	if err != nil {
		return err
	}
	if len(want) != len(e.args) {
		return fmt.Errorf("%s takes %d operands, not %d", e.Op(), len(want), len(e.args))
	}
	for i, arg := range e.args {
		if want[i] == nil && !arg.sort.OfValues() || want[i] != nil && !want[i].Accepts(arg.sort) {
			return fmt.Errorf("operand %d of %s cannot be of sort %s", i+1, e.Op(), arg.sort.Name)
		}
		if e.sort == UpdateSort && arg.sort == StatementSort {
			e.sort = StatementSort
		}
		e.traits |= arg.traits
		e.loose = max(e.loose, arg.loose)
		e.size, e.depth = min(e.size+arg.size+1, 1e9), max(e.depth, arg.depth+1)
	}
	e.step, e.steps = e.inferStep()
	if e.Op().Binds() {
		e.loose = max(e.loose-1, 0)
	}
	if err := e.inferFromOperands(); err != nil {
		return err
	}
	if e.sort.Key != nil || e.head.Sort != nil && e.head.Sort.Key != nil || e.Symbol() != nil && e.Symbol().Definition != nil {
		e.traits |= Compound | Data
	}
	if e.sort != Bool && e.sort.OfValues() && e.Has(Modal) {
		return errors.New("a term cannot hold a modality or a norm")
	}
	return nil
}

// inferHead checks the head, and returns the sorts that the operands must have.
func (e *Expr) inferHead() ([]*Sort, error) {
	h, used, want := e.head, Head{Op: e.Op()}, shapes[e.Op()].args
	valid, valueSort := true, h.Sort != nil && h.Sort.OfValues()
	switch h.Op {
	case OpRef, OpOld:
		if h.Symbol == nil {
			return nil, errors.New("a name is missing")
		}
		used.Symbol, e.sort = h.Symbol, h.Symbol.Sort
		valid = e.inferSymbol()
		for _, param := range h.Symbol.Params {
			want = append(want, param.Sort)
		}
	case OpBound:
		used.Index, used.Sort, e.sort, e.loose = h.Index, h.Sort, h.Sort, h.Index+1
		valid = valueSort && e.loose > 0
	case OpRecur:
		used.Index, e.loose = h.Index, h.Index+1
		valid = e.loose > 0
	case OpNumber:
		used.Text, e.sort = h.Text, Real
		if strings.Trim(h.Text, "-/0123456789") == "" {
			e.number, _ = new(big.Rat).SetString(h.Text)
		}
		valid = e.number != nil && e.number.RatString() == h.Text
		if valid && e.number.IsInt() {
			e.sort = Int
		}
	case OpText:
		used.Text, used.Sort, e.sort = h.Text, h.Sort, h.Sort
		valid = valueSort && h.Sort.Kind == Opaque
	case OpForall, OpExists, OpPick:
		used.Sort, valid = h.Sort, valueSort
	case OpLambda:
		if used.Sort, e.sort, valid = h.Sort, h.Sort, valueSort && h.Sort.Kind == Maps && len(e.args) == 1; valid {
			want, valid = []*Sort{h.Sort.Element}, !e.args[0].Has(ReadsStep) // a key would be read in another state there
		}
	case OpSelect, OpSeqOf, OpLength:
		if valid = len(e.args) > 0; valid {
			want, valid = e.inferCompound()
		}
	case OpEach:
		used.Sort, used.Index, valid = h.Sort, h.Index, valueSort && h.Index >= 0
	case OpNote:
		used.Index, used.Text = h.Index, h.Text
		if len(e.args) == 1 && StatementSort.Accepts(e.args[0].sort) {
			e.sort, want = UpdateSort, []*Sort{StatementSort}
		}
	case OpForm:
		used.Sort, used.Text, valid = h.Sort, h.Text, valueSort && len(e.args) > 0
		want = make([]*Sort, len(e.args))
	case OpPeriod:
		used = h
		valid = h.Sort == nil && h.Symbol != nil && h.Symbol.Calendar != nil && 0 <= h.Index && h.Index <= int(UpToDay)
	case OpEvery:
		want = want[:min(max(len(e.args), 3), 4)]
	case OpApply:
		used.Symbol, valid = h.Symbol, h.Symbol != nil && h.Symbol.Kind == OperatorName
	case OpObliged, OpPermitted, OpForbidden:
		used.Symbol, valid = h.Symbol, h.Symbol != nil && h.Symbol.Kind == SemanticsName
	case OpContains, OpExactly:
		want = slices.Repeat(action1, len(e.args))
	}
	if !valid || used != h {
		return nil, fmt.Errorf("malformed %s", h.Op)
	}
	return want, nil
}

// inferSymbol sets the traits of a Ref or an Old, and reports whether its symbol may stand there.
func (e *Expr) inferSymbol() bool {
	s := e.Symbol()
	if s.Sort == nil || s.Kind != Parameter && (StatementSort.Accepts(s.Sort) || (s.Sort == Action) != (s.Kind == ActionName)) {
		return false
	}
	isTerm := s.Sort != Bool && s.Sort.OfValues()
	if isTerm || len(s.Params) > 0 || s.Kind == Constant || s.Kind == Witness || e.Op() == OpOld {
		e.traits |= Data
	}
	varies := s.Kind == Variable || s.Kind == Parameter && isTerm
	switch {
	case varies && e.Op() == OpRef:
		e.traits |= ReadsState
	case s.Kind == Witness:
		e.traits |= Witnessed
	case s.Kind == Parameter && !varies:
		e.traits |= Modal // an instance may hold anything
	}
	if s.Kind == Parameter {
		e.traits |= Schematic
	}
	return varies || e.Op() == OpRef && s.Kind != OperatorName && s.Kind != SemanticsName
}

// inferFromOperands makes the checks that the table of shapes cannot express.
func (e *Expr) inferFromOperands() error {
	switch e.Op() {
	case OpRef, OpOld:
		for _, arg := range e.args {
			if arg.Has(Modal) || !arg.sort.OfValues() || e.sort == Action && !arg.Present() {
				return fmt.Errorf("an argument of %s cannot hold a modality, a norm, done, ok or old", e.Symbol().Name)
			}
		}
	case OpAdd, OpSub, OpMul, OpNegate:
		e.sort = commonSort(e.args[0].sort, e.args[len(e.args)-1].sort)
	case OpForm:
		e.sort = e.args[0].sort
	case OpLet:
		if !isLet(e.args[0]) {
			return errors.New("malformed let")
		}
	case OpIte:
		e.sort = commonSort(e.args[1].sort, e.args[2].sort)
		if e.sort == nil {
			return fmt.Errorf("the branches are of sorts %s and %s", e.args[1].sort.Name, e.args[2].sort.Name)
		}
	case OpEqual, OpNotEqual:
		if commonSort(e.args[0].sort, e.args[1].sort) == nil {
			return fmt.Errorf("cannot compare sorts %s and %s", e.args[0].sort.Name, e.args[1].sort.Name)
		}
	case OpAssign:
		if target := e.args[0]; target.Op() != OpRef || target.Symbol().Kind != Variable && target.Symbol().Kind != Parameter {
			return errors.New("only a variable can be assigned")
		} else if !target.sort.Accepts(e.args[1].sort) {
			return fmt.Errorf("a variable of sort %s cannot take a value of sort %s", target.sort.Name, e.args[1].sort.Name)
		}
	case OpRound:
		if _, ok := e.args[1].SmallInt(-maxDigits, maxDigits); !ok {
			return fmt.Errorf("round needs a written number of digits, at most %d", maxDigits)
		}
	case OpElse:
		return e.wantNorm(OpObliged, OpForbidden)
	case OpWithinSteps, OpSometime, OpWithinTime, OpBy:
		return e.wantNorm(OpObliged)
	case OpFor:
		return e.wantNorm(OpForbidden, OpPermitted)
	}
	return nil
}

func (e *Expr) wantNorm(ops ...Op) error {
	if !slices.Contains(ops, e.args[0].Op()) {
		return fmt.Errorf("%s cannot follow %s", e.Op(), e.args[0].Op())
	}
	return nil
}

// commonSort returns the least sort that accepts both, or nil.
func commonSort(s, t *Sort) *Sort {
	switch {
	case s.Accepts(t):
		return s
	case t.Accepts(s):
		return t
	}
	return nil
}

// SmallInt returns the value of e if it is a whole Number from least to most.
func (e *Expr) SmallInt(least, most int) (int, bool) {
	if e.Op() != OpNumber || e.sort != Int || !e.number.Num().IsInt64() {
		return 0, false
	}
	n := e.number.Num().Int64()
	return int(n), int64(least) <= n && n <= int64(most)
}
