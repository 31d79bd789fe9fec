package evolution

import (
	"slices"

	"github.com/clprove/clprove/logic"
)

// Reads returns the symbols on which some formulas depend, themselves or through kept variables.
func Reads(kept []*logic.Kept, formulas ...*logic.Expr) []*logic.Symbol {
	read := logic.Symbols(formulas...)
	for i := 0; i < len(read); i++ {
		if at := slices.IndexFunc(kept, func(k *logic.Kept) bool { return k.Variable == read[i] }); at >= 0 {
			more := logic.Symbols(Law(kept[at]).Formula)
			read = append(read, slices.DeleteFunc(more, func(s *logic.Symbol) bool { return slices.Contains(read, s) })...)
		}
	}
	return read
}
