package clprove_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove"
)

// ample is a time limit that even a busy machine does not reach.
var ample = clprove.Options{Timeout: 5 * time.Minute}

// decidedDiff returns the verdict on an amendment, and demands one for each of its clauses too.
func decidedDiff(t *testing.T, before, after *clprove.File) string {
	t.Helper()
	version := func(f *clprove.File) clprove.Version {
		return clprove.Version{Module: f.Module, Contracts: f.Module.Contracts}
	}
	changes, err := clprove.Diff(t.Context(), version(before), version(after), ample)
	if err != nil || len(changes) != 1 {
		t.Fatal(changes, err)
	}
	for _, clause := range changes[0].Clauses {
		if clause.Relation().String() == "unknown" {
			t.Errorf("clause %s: %v", clause.New.Name, clause.Undecided)
		}
	}
	return changes[0].Relation().String()
}

func TestNothingInTheLibraryIsUnknown(t *testing.T) {
	amendments := map[string]string{
		"bike_rental.cl": "stricter", "fob.cl": "stricter", "late_delivery.cl": "laxer", "meat_sale.cl": "laxer",
		"privacy.cl": "stricter", "promissory_note.cl": "laxer", "service_level.cl": "stricter", "subscription.cl": "stricter",
	}
	paths, _ := filepath.Glob("examples/agreements/*.cl")
	if len(paths) != len(amendments) {
		t.Fatalf("the library has %v", paths)
	}
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := load(t, path)
			module := files[0].Module
			if report, err := clprove.Conflicts(t.Context(), module, module.Contracts[0], clprove.ConflictOptions{Options: ample}); err != nil || !report.Free() {
				t.Errorf("it is not proved free of conflicts: %v, %v", report.Undecided, err)
			}
			if found, err := clprove.Lint(t.Context(), module, module.Contracts, ample); err != nil || found.Undecided != nil {
				t.Errorf("lint: %v, %v", found.Undecided, err)
			}
			results, err := clprove.Check(t.Context(), files, ample)
			if allHold(t, results); err != nil {
				t.Error(err)
			}
			if got := decidedDiff(t, files[0], load(t, "examples/agreements/amended/"+name)[0]); got != amendments[name] {
				t.Errorf("its amendment is %s, and should be %s", got, amendments[name])
			}
		})
	}
}

func TestAConflictAtTheEndOfAPeriodThatCanPause(t *testing.T) {
	text := strings.Replace(read(t, "examples/agreements/meat_sale.cl"), "always F(assign(_))", "always [assign(_)]F(deliver) for 5 days", 1)
	file, err := clprove.LoadText("amended.cl", text)
	if err != nil {
		t.Fatal(err)
	}
	report, err := clprove.Conflicts(t.Context(), file.Module, file.Module.Contracts[0], clprove.ConflictOptions{Options: ample})
	if err != nil || report.Undecided != nil || len(report.Conflicts) != 1 || report.Conflicts[0].Clauses[0].Name != "delivery" {
		t.Errorf("got %d conflicts, %v, %v", len(report.Conflicts), report.Undecided, err)
	}
}

func TestOtherAmendmentsOfTheLibrary(t *testing.T) {
	for _, test := range []struct{ file, before, after, want string }{
		{"meat_sale", "within 30 days while", "within 20 days while", "stricter"},
		{"meat_sale", "[after 10 days]", "[after 10 business days]", "stricter"},
		{"promissory_note", "within 10 days", "within 5 days", "stricter"},
		{"privacy", "within 72 hours else", "within 48 hours else", "stricter"},
		{"bike_rental", "for 2 hours and [after 2 hours]", "for 3 hours and [after 3 hours]", "neither"},
	} {
		t.Run(test.file, func(t *testing.T) {
			t.Parallel()
			path := "examples/agreements/" + test.file + ".cl"
			amended, err := clprove.LoadText("amended.cl", strings.Replace(read(t, path), test.before, test.after, 1))
			if err != nil {
				t.Fatal(err)
			}
			if got := decidedDiff(t, load(t, path)[0], amended); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
