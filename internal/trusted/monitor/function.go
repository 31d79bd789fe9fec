package monitor

import (
	"slices"
	"strconv"

	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/logic"
)

// maxInlined is the size, written out, above which a condition becomes a [function].
var maxInlined = 256

// A function is a large condition with parameters in place of its variables.
// It is compiled once wherever it stands, and computed once for each state and
// arguments. Otherwise formulas that share their parts would take exponential time.
type function struct {
	body    test
	version uint64
	results map[Value]result
}

type result struct {
	holds bool
	reads []uint64
}

// tupleKey returns one value that stands for several.
func tupleKey(args []Value) Value {
	if len(args) == 1 {
		return args[0]
	}
	var key []byte
	for _, arg := range args {
		for _, part := range [...]int64{arg.num, arg.den, int64(len(arg.text))} {
			key = append(strconv.AppendInt(key, part, 36), ' ')
		}
		key = append(key, arg.text...)
	}
	return Text(string(key))
}

// emptied returns an empty map. A large one is dropped and not cleared, since clearing costs its largest size each time.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if len(m) > 8 || m == nil {
		return map[K]V{}
	}
	clear(m)
	return m
}

func (c *compiler) call(e *logic.Expr) test {
	var args []*logic.Expr
	var parameters []*logic.Symbol
	renaming, used := logic.Substitution{}, map[*logic.Sort]int{}
	for _, x := range logic.Symbols(e) {
		if x.Kind == logic.Witness {
			if used[x.Sort] == len(c.parameters[x.Sort]) {
				c.parameters[x.Sort] = append(c.parameters[x.Sort], &logic.Symbol{Name: x.Name, Kind: logic.Witness, Sort: x.Sort})
			}
			p := c.parameters[x.Sort][used[x.Sort]]
			used[x.Sort]++
			args, parameters, renaming[x] = append(args, logic.Ref(x)), append(parameters, p), logic.Ref(p)
		}
	}
	body := bailout.Must(renaming.Apply(e))
	f := c.functions[body]
	if f == nil {
		f = &function{body: c.compileCondition(body)}
		c.functions[body] = f
	}
	values, slots, outer := c.terms(args), c.slotsOf(parameters), make([]Value, len(args))
	return func() bool {
		if f.version != c.version {
			f.version, f.results = c.version, emptied(f.results)
		}
		given := values()
		key := tupleKey(given)
		r, known := f.results[key]
		if !known {
			for i, slot := range slots {
				outer[i], *slot = *slot, given[i]
			}
			defer load(slots, outer)
			first := len(c.reads)
			r.holds = f.body()
			r.reads = slices.Compact(slices.Sorted(slices.Values(c.reads[first:])))
			c.reads, f.results[key] = c.reads[:first], r
		}
		c.reads = append(c.reads, r.reads...)
		return r.holds
	}
}
