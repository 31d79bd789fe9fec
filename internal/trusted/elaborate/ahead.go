package elaborate

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

// minAhead is the number of claims below which other cores would wake too late to help.
const minAhead = 16

// claimsAhead holds the claims of a file that were read on all cores, before their turn. Only one
// that is sound, needs no unfinished declaration and leaves no trace in the module is kept. The
// others are read again in their turn, so that results and messages are those of reading in order.
type claimsAhead struct {
	decls []*syntax.ClaimDecl
	read  []*spec.Claim // nil until the first claim has its turn
	laws  int           // how many the module had then
}

// claimAhead returns the claim at a position among those of the file, or nil if it has yet to be read.
func (u *unit) claimAhead(position int) *spec.Claim {
	a := &u.ahead
	if a.read == nil {
		a.read, a.laws = make([]*spec.Claim, len(a.decls)), len(u.scope.module.Laws)
		if len(a.decls) >= minAhead && u.OnReference == nil && len(u.errors) == 0 {
			u.readAhead()
		}
	}
	if len(u.scope.module.Laws) != a.laws {
		return nil
	}
	return a.read[position]
}

func (u *unit) readAhead() {
	shared := *u.scope
	shared.unit = nil
	var next, misses atomic.Int64
	work := func() {
		// Many misses mean that the rest would miss too.
		for i := next.Add(1) - 1; i < int64(len(u.ahead.decls)) && misses.Load() < minAhead+i/2; i = next.Add(1) - 1 {
			r := shared.newReader()
			r.ahead = true
			if u.ahead.read[i] = (claimReader{r}).claimOutOfTurn(u.ahead.decls[i]); u.ahead.read[i] == nil {
				misses.Add(1)
			}
		}
	}
	var helpers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

func (r claimReader) claimOutOfTurn(d *syntax.ClaimDecl) (claim *spec.Claim) {
	defer func() {
		if recover() != nil || r.failed || r.lacksTime || claim != nil && claim.System != nil {
			claim = nil
		}
	}()
	if needsItsTurn(d.Goal) {
		return nil
	}
	return r.claim(d)
}

// needsItsTurn reports whether e is about a model or a system, or names a bound variable,
// which is printed with the name that it was first given.
func needsItsTurn(e *syntax.Expr) bool {
	switch e.Op {
	case syntax.Satisfies, syntax.Complies, syntax.Refines, syntax.Forall, syntax.Exists, syntax.Mu, syntax.Nu, syntax.Lambda, syntax.Ranged:
		return true
	}
	return isPattern(e) || e.Op == syntax.Let || e.Text == "conflict_free" || slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return arg != nil && needsItsTurn(arg) })
}
