package symbolic

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// answerable says that a procedure without a body can meet its contract here.
//
// No formula says "for some array", so it names ways to do so. Scalars take any values.
// An array, a map or a set takes any values at the keys that the contract names, and an
// array or a map may first be filled with one value, if the contract does not count its entries.
func (f *Frame) answerable() *logic.Expr {
	var chosen []*logic.Symbol
	choose := func(v *spec.Var) *logic.Expr {
		chosen = append(chosen, &logic.Symbol{Name: v.Name, Kind: logic.Constant, Sort: v.Value.Sort})
		return logic.Ref(chosen[len(chosen)-1])
	}
	p, first := f.Procedure, logic.Skip // first is read in the state of the call
	for _, v := range append(p.Changes(), p.Result) {
		if v != nil && !v.Keyed() {
			first = logic.Parallel(first, put(f.actual(v), nil, choose(v)))
		}
	}
	view := View{Now: f.called(logic.Execute(nil, first).After), Before: f.called(nil)}
	filling, entries := logic.Skip, logic.Skip
	for _, v := range slices.DeleteFunc(p.Changes(), func(v *spec.Var) bool { return !v.Keyed() }) {
		actual := f.actual(v)
		keys, fillable := keysRead(p, v)
		for _, key := range keys {
			at, allowed := local("key", key.Sort()), local("allowed", logic.Bool)
			key = view.apply(key)
			first = logic.Parallel(first, assign(at, key), assign(allowed, f.writable(v, key)))
			entries = logic.Sequence(entries, logic.Conditional(allowed, put(actual, []*logic.Expr{at}, choose(v)), logic.Skip))
		}
		if fillable {
			value := choose(v)
			filling = logic.Parallel(filling, logic.AssignAll(actual.Value, actual.Own(), func(args []*logic.Expr) *logic.Expr {
				return logic.Ite(f.writable(v, args[len(args)-1]), value, logic.Ref(actual.Value, args...))
			}))
		}
	}
	ways := logic.Exists(chosen, f.ensuredBy(logic.Sequence(first, entries)))
	if filling != logic.Skip {
		ways = logic.Or(ways, logic.Exists(chosen, f.ensuredBy(logic.Sequence(logic.Parallel(first, filling), entries))))
	}
	return ways
}

// keysRead returns the keys at which a procedure's post-conditions read a variable. It
// is fillable if they also read it at a quantified key, and it has no size to keep in step.
func keysRead(p *spec.Procedure, v *spec.Var) (keys []*logic.Expr, fillable bool) {
	for _, condition := range p.Ensures {
		for e := range logic.Subexprs(condition.Formula) {
			if e.Op() != logic.OpRef || e.Symbol() != v.Value {
				continue
			}
			if key := e.Arg(len(e.Args()) - 1); !key.Closed() {
				fillable = true
			} else if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys, fillable && v.Shape != spec.Set
}

// writable says, before a call, that its callee's variable has an entry at the key, and that the callee may write it.
func (f *Frame) writable(v *spec.Var, key *logic.Expr) *logic.Expr {
	may := f.alone().mayWrite(v, []*logic.Expr{key})
	if actual := f.actual(v); v.Shape == spec.Array {
		may = logic.And(may, AtMost(logic.Integer(0), key), logic.New(logic.OpLess, key, logic.Ref(actual.Size, actual.Own()...)))
	}
	return may
}
