package spec

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// ReadAfter lists the variables that the guards of some updates read in the state that the step reaches, and
// the actions that they ask for, along with all that the updates of those variables read so in turn.
func ReadAfter(all []*logic.Kept, variable *logic.Symbol) (read []*logic.Symbol) {
	for todo := []*logic.Symbol{variable}; len(todo) > 0; todo = todo[1:] {
		i := slices.IndexFunc(all, func(k *logic.Kept) bool { return k.Variable == todo[0] })
		if i < 0 {
			continue
		}
		for _, e := range all[i].Effects() {
			parts := slices.Collect(logic.Subexprs(e.Guard))
			if e.Action != nil {
				parts = append(parts, e.Action)
			}
			for _, part := range parts {
				if part.Op() == logic.OpRef && !slices.Contains(read, part.Symbol()) {
					read, todo = append(read, part.Symbol()), append(todo, part.Symbol())
				}
			}
		}
	}
	return read
}
