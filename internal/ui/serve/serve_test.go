package serve

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/logs"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A client is a running server, with the file that it follows.
type client struct {
	testing.TB
	address, path string
	server        *Server
}

func watchOf(module *clprove.Module, _ bool) (clprove.Watch, func(), error) {
	log := logs.Log{Format: logs.Format{Zone: calendar.Of(module.Calendar).Zone()}}
	return clprove.Watch{Module: module, Contracts: module.Contracts, Log: log}, func() {}, nil
}

func shop(t testing.TB) string {
	text, err := os.ReadFile("testdata/shop.cl")
	must(t, err)
	return string(text)
}

func start(t testing.TB, text string) client {
	c := client{TB: t, path: filepath.Join(t.TempDir(), "shop.cl")}
	c.write(text)
	server, err := Listen(Config{Path: c.path, Options: clprove.Options{KeepProofs: true}, Watch: watchOf})
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	t.Cleanup(func() { cancel(); must(t, <-ended) })
	c.address, c.server = server.Address(), server
	return c
}

func (c client) write(text string) { must(c, os.WriteFile(c.path, []byte(text), 0o666)) }

func (c client) read() string {
	text, err := os.ReadFile(c.path)
	must(c, err)
	return string(text)
}

func (c client) body(response *http.Response, err error) string {
	must(c, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(c, err)
	return html.UnescapeString(string(text))
}

// await fetches a page until it has some text and no step is running.
func (c client) await(page, want string) string {
	c.Helper()
	for end := time.Now().Add(time.Minute); ; time.Sleep(2 * time.Millisecond) {
		if text := c.body(http.Get(c.address + page)); strings.Contains(text, want) && !strings.Contains(text, "is running") {
			return text
		} else if time.Now().After(end) {
			c.Fatalf("%s lacks %q:\n%s", page, want, text[strings.Index(text, "<body"):])
		}
	}
}

func (c client) step(claim, line, want string) {
	c.Helper()
	c.await("prove?claim="+claim, "Proof")
	c.body(http.PostForm(c.address+"prove", url.Values{"claim": {claim}, "line": {line}}))
	c.await("prove?claim="+claim, want)
}

func TestOtherSitesAndOtherFilesAreRefused(t *testing.T) {
	c := start(t, shop(t))
	must(t, os.WriteFile(filepath.Join(filepath.Dir(c.path), "secret.cl"), []byte("fact secret"), 0o666))
	own, _ := url.Parse(c.address)
	site := "http://" + own.Host
	for _, test := range []struct {
		method, address, origin, host string
		want                          int
	}{
		{"GET", c.address, "", "", http.StatusOK},
		{"GET", c.address, site, "", http.StatusOK},
		{"GET", site + "/", "", "", http.StatusForbidden},
		{"GET", site + "/try", "", "", http.StatusForbidden},
		{"GET", strings.TrimSuffix(c.address, "/") + "X/", "", "", http.StatusForbidden},
		{"GET", c.address, "http://other.example", "", http.StatusForbidden},
		{"POST", c.address + "prove?claim=swap&line=save", "null", "", http.StatusForbidden},
		{"GET", c.address, "", "other.example:" + own.Port(), http.StatusForbidden},
		{"GET", c.address + "secret.cl", "", "", http.StatusNotFound},
		{"GET", c.address + "%2e%2e/secret.cl", "", "", http.StatusNotFound},
		{"GET", c.address + "../secret.cl", "", "", http.StatusForbidden},
	} {
		request, err := http.NewRequest(test.method, test.address, nil)
		must(t, err)
		if request.Host = test.host; test.origin != "" {
			request.Header.Set("Origin", test.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if text := c.body(response, err); response.StatusCode != test.want || strings.Contains(text, "fact secret") {
			t.Errorf("%+v gets %s", test, response.Status)
		}
	}
}

func TestPagesFollowTheFileAndItsImports(t *testing.T) {
	c := start(t, shop(t))
	c.await("", "1 of 3 hold</strong>")
	c.write(shop(t) + "theorem broken: busy and\n")
	c.await("", "shop.cl:27:")
	more := filepath.Join(filepath.Dir(c.path), "more.cl")
	c.write("import \"more.cl\"\ntheorem t: extra\n")
	c.await("", "more.cl")
	must(t, os.WriteFile(more, []byte("define extra := true\n"), 0o666))
	c.await("", "1 of 1 hold</strong>")
	must(t, os.WriteFile(more, []byte("define extra := false\n"), 0o666))
	c.await("", "0 of 1 hold</strong>")
}

func TestTrialIsSavedAsALogWithTheSameViolations(t *testing.T) {
	c := start(t, shop(t))
	run := trial{Start: "2027-01-04", Facts: []string{"busy"}, Moves: []string{`order("A")`, "20 days", "pay_fee(\"A\")\nlate=true"}}
	c.await(run.address("try"), "Violation of payment: The buyer must pay for order \"A\" (due 2027-01-18).")
	c.await(run.address("try"), "The violation of payment is repaired.")
	c.await(run.then("shipp").address("try"), "`ship`")

	file, err := clprove.LoadText("shop.cl", shop(t))
	must(t, err)
	w, _, _ := watchOf(file.Module, false)
	w.Log.Inputs = []logs.Input{{Name: "run.jsonl", Reader: strings.NewReader(c.body(http.Get(c.address + run.address("run.jsonl"))))}}
	var found []*monitor.Violation
	w.Found = func(v *monitor.Violation) { found = append(found, v) }
	followed, err := clprove.Monitor(t.Context(), w)
	must(t, err)
	if followed.Steps() != 2 || len(found) != 1 || found[0].Status != monitor.Repaired {
		t.Errorf("the saved log has %d steps and the violations %v", followed.Steps(), found)
	}
}

func TestConflictOpensWithItsNormsInForce(t *testing.T) {
	c := start(t, shop(t))
	link := regexp.MustCompile(`href="([^"]*)">Try this run`).FindStringSubmatch(c.await("", "Try this run"))
	c.await(link[1], "The seller must ship the goods (due")
	c.await(link[1], "The seller must not ship the goods (through")
}

func TestScriptIsWrittenBackButNeverOverAnEdit(t *testing.T) {
	c := start(t, shop(t))
	c.step("swap", "intro", "Write into the file")
	c.write(shop(t) + "// a later remark\n")
	c.step("swap", "auto", "✓ proved")
	c.step("swap", "save", "The proof is in the file")
	if text := c.read(); !strings.Contains(text, "proof\n  intro\n  auto\nqed") || !strings.Contains(text, "a later remark") {
		t.Errorf("the file is now\n%s", text)
	}
	c.step("swap", "undo", "Write into the file")
	edited := strings.Replace(c.read(), "  auto\n", "  auto // by hand\n", 1)
	c.write(edited)
	c.step("swap", "save", "edited in the file meanwhile")
	if c.read() != edited {
		t.Errorf("the edit is lost:\n%s", c.read())
	}
}

func TestOnlyDiscardDropsStepsThatAreNotSaved(t *testing.T) {
	c := start(t, shop(t))
	c.step("swap", "intro", "Write into the file")
	for _, line := range []string{"open\twrong", "prove busy", "theorem t: true", "open"} {
		c.step("swap", line, "`"+strings.Fields(line)[0]+"` is for the REPL only")
		c.await("prove?claim=swap", "Write into the file")
	}
	c.body(http.PostForm(c.address+"prove", url.Values{"claim": {"swap"}, "discard": {""}}))
	if strings.Contains(c.await("prove?claim=swap", "Proof"), "Write into the file") {
		t.Error("the step is still there")
	}
}

func TestStepThatMeetsABusyProverIsNotDroppedInSilence(t *testing.T) {
	c := start(t, shop(t))
	c.await("prove?claim=swap", "Proof")
	c.server.prover.turn <- struct{}{}
	defer func() { <-c.server.prover.turn }()
	if page := c.body(http.PostForm(c.address+"prove", url.Values{"claim": {"swap"}, "line": {"save"}})); !strings.Contains(page, "That was not done") {
		t.Error(page)
	}
}

func TestTimelineTellsWhatWasTypedInWords(t *testing.T) {
	c := start(t, shop(t))
	run := trial{Start: "2027-01-04"}
	for move, want := range map[string]string{
		"audit . 1 day . ship": "The seller holds an audit. Time passes. The seller ships the goods.<",
		"ship, audit":          " in one step.<",
		"other":                "Something is done that the contract does not name.<",
		"ship\n" + otherAction: "The seller ships the goods. Something else is done in that step too.<",
		"audit . 3 days":       "--at 2027-01-07T00:00:00",
		"2020-01-01":           "The run stops before `2020-01-01`: ",
	} {
		c.await(run.then(move).address("try"), want)
	}
}

func TestTrialStartsNoLaterThanAScheduleOfTheContract(t *testing.T) {
	c := start(t, "action pay\ncontract rent { clause monthly: [every month from 2020-03-01]O(pay) within 5 days }\n")
	c.await("try", "monthly: due 2020-03-06")
}

func TestRunOpensUnderTheContractThatItWasFoundFor(t *testing.T) {
	c := start(t, `const cap: Int
action ask, give
contract draft { clause answer: always [ask](cap > 2 => O(give)) clause secrecy: always F(give) }
contract signed { clause answer: always [ask]O(give) within 2 days }
refute quick: signed refines always [ask]O(give) within 1 hour
`)
	c.await("", "1 of 1 hold</strong>")
	links := regexp.MustCompile(`href="(try\?[^"]*)"`).FindAllStringSubmatch(c.await("", "Try this run"), -1)
	if len(links) != 2 {
		t.Fatalf("the links are %v", links)
	}
	for i, names := range [][2]string{{"draft.answer", "signed.answer"}, {"signed.answer", "draft.secrecy"}} {
		if page := c.await(links[i][1], names[0]); strings.Contains(page, names[1]) {
			t.Errorf("%s shows %s", links[i][1], names[1])
		}
	}
	c.await("try?contract=gone", "the file has no contract `gone`")
}

func TestTrialAsksForConstantsWithoutAValue(t *testing.T) {
	c := start(t, shop(t)+"const rent: Real\nconst fee: Real = 2\nenum Size { small, big }\n")
	c.await("try", "The file gives no value to <code>rent</code>. ")
}

func TestProofOfAnEarlierStatementIsNotShownAsProved(t *testing.T) {
	c := start(t, shop(t))
	c.step("swap", "auto", "✓ proved")
	c.write(strings.Replace(shop(t), "=> late and busy", "=> !late", 1))
	if strings.Contains(c.await("prove?claim=swap", "proved for the file as it was"), "✓ proved") {
		t.Error("a false theorem is shown as proved")
	}
}

// large returns a file of a thousand lines whose clauses share their actions.
func large(version int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "// Version %d.\n\nparty a, b\nsort Id\nfact busy\naction pay(i: Id) by a\n", version)
	for i := range 200 {
		fmt.Fprintf(&text, "action ask%d(i: Id) by b\ntheorem t%[1]d: O(ask%[1]d(\"x\")) and busy => P(ask%[1]d(\"x\"))\n", i)
	}
	text.WriteString("contract k {\n")
	for i := range 200 {
		fmt.Fprintf(&text, "  clause c%d \"Request %[1]d is paid\":\n    always [ask%[1]d(?i)]\n      O(pay(i)) within %d days\n", i, i+1)
	}
	return text.String() + "}\n"
}

// BenchmarkSave times a save until the page shows the new text. The verdicts follow.
func BenchmarkSave(b *testing.B) {
	c := start(b, large(0))
	for version := 1; b.Loop(); version++ {
		c.write(large(version))
		c.await("", fmt.Sprintf("Version %d.", version))
	}
}

func BenchmarkClick(b *testing.B) {
	c := start(b, large(0))
	c.await("", "200 of 200 hold</strong>")
	run := trial{Start: "2027-01-04", Moves: []string{`ask3("A")`, "2 days", `ask7("B")`, "1 week"}}
	for name, page := range map[string]string{"try": run.address("try"), "prove": "prove?claim=t7&at=goal"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c.await(page, "<h2>")
			}
		})
	}
}
