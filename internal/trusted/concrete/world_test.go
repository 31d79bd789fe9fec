package concrete_test

import (
	"errors"
	"testing"

	"github.com/clprove/clprove/internal/trusted/concrete"
	"github.com/clprove/clprove/internal/trusted/elaborate"
)

func TestAMapHoldsOnlyValuesThatTheRunHas(t *testing.T) {
	module, err := elaborate.LoadText("m.cl", `
sort T
const m: map Int to T
procedure p() ensures exists t: T. t = m[0] { }
theorem holds: correct(p)`)
	if err != nil {
		t.Fatal(err)
	}
	for _, inputs := range [][]concrete.Entry{nil, {{Name: "m"}}} {
		run := &concrete.Run{Procedure: "p", Population: map[string][]string{"T": {"one"}}, Inputs: inputs}
		if _, err := concrete.Replay(t.Context(), module, module.Claims[0], run, nil); !errors.Is(err, concrete.ErrHolds) {
			t.Errorf("with the inputs %v: %v", inputs, err)
		}
	}
}
