package trace_test

import (
	"encoding/json"
	"testing"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/trace"
)

func TestLoad(t *testing.T) {
	module, err := elaborate.LoadText("a.cl", "sort S\nenum E { x, y }\nconst k: Int\nvar v(s: S): Bool\naction a(e: E, r: Real)")
	if err != nil {
		t.Fatal(err)
	}
	const good = `{"constants":[["k","-3"]],"states":[{"values":[["v","s","true"]]},{"done":[["a","y","1/2"]],"other":true},{"tick":true,"values":[["now","5"]]}]}`
	for text, fits := range map[string]bool{
		good:                                          true,
		`{"states":[]}`:                               false,
		`{"states":[{}],"repeats":1}`:                 false,
		`{"states":[{"done":[[]]}]}`:                  false,
		`{"states":[{"done":[["k"]]}]}`:               false,
		`{"states":[{"done":[["a","y"]]}]}`:           false,
		`{"states":[{"done":[["a","z","1"]]}]}`:       false,
		`{"states":[{"done":[["a","x","1e99999"]]}]}`: false,
		`{"states":[{"values":[["k","1"]]}]}`:         false,
		`{"constants":[["k","1/2"]],"states":[{}]}`:   false,
	} {
		var saved trace.Saved
		if err := json.Unmarshal([]byte(text), &saved); err != nil {
			t.Fatal(err)
		}
		run, err := trace.Load(module, saved)
		if (err == nil) != fits {
			t.Fatalf("%s: %v", text, err)
		}
		if fits {
			if again, _ := json.Marshal(run.Saved()); string(again) != text {
				t.Errorf("%s is saved again as %s", text, again)
			}
		}
	}
}
