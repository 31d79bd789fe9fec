package render

import (
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/trace"
	"github.com/clprove/clprove/logic"
)

func TestTicksAtOneInstantAreToldOnce(t *testing.T) {
	module, err := elaborate.LoadText("t.cl", "action a contract k { clause one: O(a) within 1 day }")
	if err != nil {
		t.Fatal(err)
	}
	endOfDay := func(day int64) trace.State {
		return trace.State{Tick: true, Values: []logic.Assignment{{Target: logic.Ref(logic.Now), Value: logic.Integer(day * 24 * 60 * 60)}}}
	}
	var text strings.Builder
	Style{}.run(&text, "", &trace.Run{Module: module, Transitions: []trace.State{endOfDay(20_000), endOfDay(20_000), endOfDay(20_001)}})
	if got, want := text.String(), "then    2024-10-03 ends\nthen    2024-10-04 ends\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
