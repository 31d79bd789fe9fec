package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/junit"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

// libraryFlags are shared by check and replay.
type libraryFlags struct {
	Quiet      bool      `short:"q" help:"List only the claims that do not hold."`
	Jobs       uint16    `short:"j" placeholder:"N" help:"Claims to work on at once (default: one for each core)."`
	Shard      shardFlag `placeholder:"I/N" help:"Take only part I of N of the claims. I may count from 0 or from 1."`
	JUnit      string    `name:"junit" placeholder:"FILE" help:"Also write the results as a JUnit XML report."`
	JUnitTests string    `name:"junit-tests" placeholder:"DIR" help:"Write each call that breaks the contract of a Java method as a JUnit 5 test in this folder."`
	claimFlags
}

type shardFlag clprove.Shard

// UnmarshalText reads the value of --shard.
func (s *shardFlag) UnmarshalText(text []byte) error {
	index, count, _ := strings.Cut(string(text), "/")
	i, badIndex := strconv.ParseUint(index, 10, 30)
	n, badCount := strconv.ParseUint(count, 10, 30)
	if badIndex != nil || badCount != nil || n == 0 || i > n {
		return errors.New("expected I/N with I at most N, such as 2/4")
	}
	*s = shardFlag{Index: int(i), Count: int(n)}
	return nil
}

// settle runs check or replay, and prints each result as it comes.
func (f libraryFlags) settle(term *terminal, files []*clprove.File, method func(clprove.Options) ([]clprove.Result, error)) error {
	if f.JUnit == "-" {
		return errors.New("--junit needs the name of a file")
	}
	var inputs []string
	for _, file := range files {
		inputs = append(inputs, file.Path, file.ProofPath)
	}
	if err := refuseOverwriting(f.JUnit, inputs...); err != nil {
		return err
	}
	options := f.options()
	options.Workers, options.Shard = int(f.Jobs), clprove.Shard(f.Shard)
	options.LeaveWitnesses = !f.Show && !f.JSON
	claims, inShard := 0, 0
	for _, file := range files {
		claims, inShard = claims+len(file.Claims), inShard+len(options.Shard.Claims(file))
		term.warnAll(file.Module)
	}
	if claims == 0 {
		return errors.New("there is nothing to check: no .cl file here has a theorem, a refute or a satisfy, and no .java file has a method with a body; to examine a contract, try `clprove conflicts` or `clprove lint`")
	}

	progress := term.startProgress(inShard)
	var heading *clprove.File
	options.OnResult = func(r clprove.Result) {
		progress.advance(func(w io.Writer) {
			if f.JSON || r.Skipped || f.Quiet && r.Status == clprove.Holds {
				return
			}
			if r.File.Path == "" {
				fmt.Fprintln(w, term.style.Strong(syntax.Printable(r.File.ProofPath+": "+r.File.Describe())))
			} else if r.File != heading && len(files) > 1 {
				fmt.Fprintln(w, term.style.Strong(syntax.Printable(r.File.Path)))
			}
			heading = r.File
			term.style.Claim(w, r, f.detail())
		})
	}
	results, err := method(options)
	err = errors.Join(err, progress.stop())

	for _, r := range results {
		term.warnOfVacuity(r)
	}
	if f.JSON {
		err = errors.Join(err, render.ResultsJSON(term.stdout, results, f.detail()))
	} else {
		fmt.Fprintln(term.stdout, term.style.Summary(results))
	}
	if f.JUnit != "" {
		err = errors.Join(err, term.writeTo(f.JUnit, func(w io.Writer) error { return render.JUnit(w, results) }))
	}
	if f.JUnitTests != "" {
		err = errors.Join(err, writeTests(term, f.JUnitTests, results))
	}
	if err != nil {
		return err
	}
	return statusOf(results)
}

// writeTests writes a JUnit test for each call of a Java method among the results. It replaces only files that it has written itself.
func writeTests(term *terminal, folder string, results []clprove.Result) error {
	var failures []junit.Failure
	for _, r := range results {
		if r.Run != nil {
			failures = append(failures, junit.Failure{Claim: r.Claim, Story: r.Run})
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var errs []error
	files := junit.Files(failures)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(folder, name)
		if old, err := os.ReadFile(path); err == nil && !bytes.HasPrefix(old, []byte(strings.TrimSpace(junit.Header))) {
			errs = append(errs, fmt.Errorf("%s is left as it is, since clprove did not write it", path))
			continue
		}
		errs = append(errs, term.writeTo(path, func(w io.Writer) error { _, err := io.WriteString(w, files[name]); return err }))
	}
	return errors.Join(errs...)
}

// unreadable returns the error for files that could not be read. It is in the JUnit report too, so that no earlier report stands.
func (f libraryFlags) unreadable(term *terminal, paths []string, mistake error) error {
	if f.JUnit == "" || f.JUnit == "-" || refuseOverwriting(f.JUnit, paths...) != nil {
		return mistake
	}
	return errors.Join(mistake, term.writeTo(f.JUnit, func(w io.Writer) error { return render.JUnitMistake(w, mistake) }))
}

func statusOf(results []clprove.Result) (status exitStatus) {
	statuses := [...]exitStatus{clprove.Undecided: exitUndecided, clprove.Holds: exitHolds, clprove.Fails: exitFalse}
	for _, r := range results {
		status = status.and(statuses[r.Sealed.Status()])
	}
	return status
}

func (t *terminal) warnOfVacuity(r clprove.Result) {
	switch {
	case r.Vacuous == "":
	case r.File.Path == "":
		t.warnf("the goal is vacuous: %s", r.Vacuous)
	default:
		t.warnf("%s: %s is vacuous: %s", r.Claim.Span.Location(), r.Claim.Name, r.Vacuous)
	}
}
