package render

import (
	"encoding/xml"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/syntax"
)

type resultJSON struct {
	Name        string            `json:"name"`
	Verdict     string            `json:"verdict"`
	Vacuous     bool              `json:"vacuous"`
	Kind        string            `json:"kind"`
	Status      string            `json:"status"`
	File        string            `json:"file,omitempty"`
	Goal        string            `json:"goal,omitempty"`
	Line        int               `json:"line,omitempty"`
	Reason      string            `json:"reason,omitempty"`
	OpenGoals   []string          `json:"open_goals,omitempty"`
	Vacuity     string            `json:"vacuity,omitempty"`
	VacuityOpen bool              `json:"vacuity_open,omitempty"`
	Saved       bool              `json:"saved,omitempty"`
	Steps       int               `json:"steps,omitempty"`
	Trusts      *Trust            `json:"trusts,omitempty"`
	Instance    map[string]string `json:"instance,omitempty"`
	Proof       *Outline          `json:"proof,omitempty"`
	Invariants  []string          `json:"invariants,omitempty"`
	witnessJSON
}

// ResultsJSON writes the results as one JSON object.
func ResultsJSON(w io.Writer, results []clprove.Result, detail Detail) error {
	kinds := [...]string{spec.Theorem: "theorem", spec.Refute: "refute", spec.Satisfy: "satisfy"}
	list := make([]resultJSON, len(results))
	for i, r := range results {
		list[i] = resultJSON{
			Name: r.Claim.Name, Verdict: r.Verdict.String(), Kind: kinds[r.Claim.Kind], Status: r.Status.String(),
			Vacuous: r.Vacuous != "", Vacuity: r.Vacuous, VacuityOpen: r.VacuityOpen,
			File: r.File.Path, Reason: r.Reason, Saved: r.Saved, Steps: r.Steps,
			Trusts: TrustOf(r), Instance: instanceOf(r), witnessJSON: witnessOf(r),
		}
		if span := r.Claim.Span; r.File.Path != "" {
			list[i].Line, _ = span.Source.Position(span.Start)
		} else {
			list[i].Goal = r.File.Describe()
		}
		if r.Gap != nil {
			for _, open := range r.Gap.Open {
				list[i].OpenGoals = append(list[i].OpenGoals, open.Goal().Print(r.Printer()))
			}
		}
		if detail.Show && r.Proof != nil {
			list[i].Proof, list[i].Invariants = new(NewOutline(r)), foundInvariants(r)
		}
	}
	return JSON(w, map[string][]resultJSON{"results": list})
}

type (
	junitSuite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Time    string        `xml:"time,attr"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Warning string        `xml:"system-err,omitempty"`
	}
	junitProblem struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// JUnit writes the results as a test report, with a suite for each file. An
// undecided claim is an error, since it too makes the command fail.
func JUnit(w io.Writer, results []clprove.Result) error {
	var suites []*junitSuite
	var suite *junitSuite
	for i, r := range results {
		if i == 0 || r.File != results[i-1].File {
			suite = &junitSuite{Name: syntax.Printable(r.File.Path)}
			suites = append(suites, suite)
		}
		test := junitCase{Name: r.Claim.Name, Class: className(suite.Name), Time: strconv.FormatFloat(r.Elapsed.Seconds(), 'f', 3, 64)}
		switch r.Status {
		case clprove.Fails:
			test.Failure = problemOf(r)
			suite.Failures++
		case clprove.Undecided:
			test.Error = problemOf(r)
			suite.Errors++
		}
		if r.Vacuous != "" {
			test.Warning = "vacuous: " + syntax.Printable(r.Vacuous)
		}
		suite.Tests = suite.Tests + 1
		suite.Cases = append(suite.Cases, test)
	}
	return writeJUnit(w, suites)
}

// JUnitMistake writes a test report whose one case is that the files could not be read.
func JUnitMistake(w io.Writer, mistake error) error {
	test := junitCase{Name: "input", Class: "clprove", Time: "0", Error: &junitProblem{"bad input", mistake.Error()}}
	return writeJUnit(w, []*junitSuite{{Name: "clprove", Tests: 1, Errors: 1, Cases: []junitCase{test}}})
}

// className writes a path as Java would name its class, since Jenkins shows only what follows the last dot.
func className(path string) string {
	path = strings.TrimLeft(filepath.ToSlash(strings.TrimSuffix(path, filepath.Ext(path))), "./")
	return strings.NewReplacer(".", "_", "/", ".").Replace(path)
}

func writeJUnit(w io.Writer, suites []*junitSuite) error {
	report := struct {
		XMLName xml.Name      `xml:"testsuites"`
		Suites  []*junitSuite `xml:"testsuite"`
	}{Suites: suites}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}

func problemOf(r clprove.Result) *junitProblem {
	var text strings.Builder
	Style{}.grounds(&text, r, Detail{})
	return &junitProblem{r.Verdict.String(), text.String()}
}
