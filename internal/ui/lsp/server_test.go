package lsp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/clprove/clprove/syntax"
)

func TestErrorsAndVerdictsFollowTheText(t *testing.T) {
	c := connect(t)
	// Before the mistake stand a BOM, a CRLF, a surrogate pair and a decomposed accent.
	c.open("a.cl", "\ufeffaction mail, cafe\u0301\r\n/* 😀 */ theorem ross: O(cafe\u0301) => O(café + mial)\r\n")
	d := c.settled("a.cl", "1 error").list[0]
	if c.contains(d.Message, "did you mean `mail`"); d.Range != c.find("a.cl", "mial") {
		t.Errorf("the error is at %v", d.Range)
	}
	if at := ask[location](c, "textDocument/definition", "a.cl", "café +"); at.Range != c.find("a.cl", "cafe\u0301") {
		t.Errorf("café is declared at %v", at)
	}
	c.replace("a.cl", "mial", "mail")
	if d := c.settled("a.cl", "0 ok, 1 failed").list[0]; d.Range != c.find("a.cl", "ross") || d.Severity != severityError {
		t.Errorf("the verdict is %+v", d)
	}
	c.contains(ask[hover](c, "textDocument/hover", "a.cl", "ross").Contents.Value, "refuted", "step café leads to")
	c.replace("a.cl", "+", "|")
	if list := c.settled("a.cl", "1 ok").list; len(list) > 0 {
		t.Errorf("left over: %+v", list)
	}
	c.contains(fmt.Sprint(ask[[]inlayHint](c, "textDocument/inlayHint", "a.cl", "")), "✓ proved")
}

func TestOnlyWhatAnEditCanChangeIsSettledAgain(t *testing.T) {
	c := connect(t)
	c.open("a.cl", `action a, b
fact p, q
define inner := p
define outer := inner
contract k { clause one: always O(a) }
theorem defined: outer => p
theorem contracted: k => O(a)
theorem lemma: p and q => p
theorem citing: p and q => p
proof
  apply lemma
qed
refute lawful: [a & b] false
`)
	c.settled("a.cl", "6 ok")
	for _, edit := range []struct {
		old, text, summary string
		reused             int
	}{
		{"action", "// A comment.\naction", "6 ok", 6},
		{"inner := p", "inner := q", "5 ok, 1 failed", 5},
		{"inner := q", "inner := p", "6 ok", 6},
		{"always O(a)", "always O(b)", "5 ok, 1 failed", 4},
		{"lemma: p and q => p", "lemma: q => q", "4 ok, 1 failed, 1 undecided", 4},
		{"fact", "conflict a # b\nfact", "3 ok, 2 failed, 1 undecided", 0},
	} {
		c.replace("a.cl", edit.old, edit.text)
		if n := c.settled("a.cl", edit.summary); n.Reused != edit.reused {
			t.Errorf("after %q, %d verdicts are reused, want %d", edit.text, n.Reused, edit.reused)
		}
	}
}

func TestImportsComeFromBuffersAndElseFromDisk(t *testing.T) {
	c := connect(t)
	c.must(os.Mkdir(c.dir, 0o777))
	c.must(os.WriteFile(filepath.Join(c.dir, "lib.cl"), []byte("fact p\ndefine law := true\n"), 0o666))
	c.open("a.cl", "import \"lib.cl\"\ntheorem t: law\n")
	c.settled("a.cl", "1 ok")
	want := location{c.about("lib.cl").TextDocument.URI, textRange{position{1, 7}, position{1, 10}}}
	if at := ask[location](c, "textDocument/definition", "a.cl", "law"); at != want {
		t.Errorf("law is declared at %v, want %v", at, want)
	}
	if at := ask[location](c, "textDocument/definition", "a.cl", "lib"); at.URI != want.URI {
		t.Errorf("the import leads to %v", at)
	}
	c.contains(ask[hover](c, "textDocument/hover", "a.cl", "law").Contents.Value, "define law := true")

	says := func(text string) func(news) bool { return func(n news) bool { return n.Text == text } }
	c.open("lib.cl", "fact p\ndefine law := p\n")
	c.await("a.cl", says("0 ok, 1 failed"))
	c.replace("lib.cl", ":= p", ":= nope")
	if d := c.await("a.cl", says("1 error")).list[0]; d.Range != c.find("a.cl", `import "lib.cl"`) || d.Related[0].Location.Range != c.find("lib.cl", "nope") {
		t.Errorf("the import's error is %+v", d)
	}
	c.must(c.conn.Notify(t.Context(), "textDocument/didClose", c.about("lib.cl")))
	c.await("a.cl", says("1 ok"))

	c.must(os.WriteFile(filepath.Join(c.dir, "lib.cl"), []byte("define law := false\n"), 0o666))
	c.must(c.conn.Notify(t.Context(), "workspace/didChangeWatchedFiles", map[string][]location{"changes": {want}}))
	c.await("a.cl", says("0 ok, 1 failed"))
}

func TestScripts(t *testing.T) {
	c := connect(t)
	c.open("a.cl", "fact p, q\ntheorem swap: p and q => q and p\nproof\n  intro both\n  split goal\nqed\n")
	if d := c.settled("a.cl", "0 ok, 1 undecided").list[0]; d.Range != c.find("a.cl", "qed") || d.Message != "the script leaves 2 goals open" {
		t.Errorf("the gap is %+v", d)
	}
	c.contains(ask[goals](c, "clprove/goals", "a.cl", "intro").Text, "goal 1 of 1", "p and q => q and p")
	c.contains(ask[goals](c, "clprove/goals", "a.cl", "qed").Text, "goal 2 of 2", "both: p and q")
	c.contains(ask[hover](c, "textDocument/hover", "a.cl", "split").Contents.Value, "goal: q and p")
	c.replace("a.cl", "split goal", "split missing")
	if d := c.settled("a.cl", "0 ok, 1 undecided").list[0]; d.Range.Start.Line != 4 || d.Severity != severityError {
		t.Errorf("the broken step is %+v", d)
	}
}

func TestConflictsAreMarkedAtTheirClauses(t *testing.T) {
	c := connect(t)
	c.open("a.cl", "action a, b\ncontract k {\n  clause must: always [a] O(b)\n  clause never: always F(b)\n}\n")
	c.settled("a.cl", "0 ok, 1 failed")
	c.replace("a.cl", "action", "\n\naction")
	if list := c.settled("a.cl", "0 ok, 1 failed").list; len(list) != 2 || list[1].Range != c.find("a.cl", "never") {
		t.Errorf("the conflict is %+v", list)
	}
	c.contains(ask[hover](c, "textDocument/hover", "a.cl", "must").Contents.Value, "must obliges b", "a.cl:6:3")
	if outline := ask[[]documentSymbol](c, "textDocument/documentSymbol", "a.cl", ""); len(outline) != 1 || len(outline[0].Children) != 2 {
		t.Errorf("the outline is %+v", outline)
	}
	if uses := ask[[]location](c, "textDocument/references", "a.cl", "b\n"); len(uses) != 2 {
		t.Errorf("b is used at %v", uses)
	}
}

func TestHoverExplainsBuiltInWords(t *testing.T) {
	c := connect(t)
	c.open("a.cl", "action a\ndefine often := count(a in this month) > 2\ndefine max := 3\ndefine twice := max * 2\n")
	c.contains(ask[hover](c, "textDocument/hover", "a.cl", "count").Contents.Value, "count(g PERIOD)", "how often")
	if text := ask[hover](c, "textDocument/hover", "a.cl", "max *").Contents.Value; strings.Contains(text, "greatest") {
		t.Errorf("a name of the file is explained as %s", text)
	}
}

func TestSystems(t *testing.T) {
	c := connect(t)
	c.open("a.cl", "action tick\nsystem clock {\n  var n: Int = 0\n  on tick { n := n + 1 }\n}\ntheorem small: clock |= always n < 2\n")
	c.settled("a.cl", "0 ok, 1 failed")
	c.contains(ask[hover](c, "textDocument/hover", "a.cl", "small").Contents.Value, "a run of 2 steps")
	c.replace("a.cl", "n + 1", "1")
	c.settled("a.cl", "1 ok")
}

func TestCompletionInTextThatDoesNotParse(t *testing.T) {
	c := connect(t)
	const start = "action pay(x: Int)\ncontract k { clause rent: O(pay(1)) }\ntheorem lemma: true\ntheorem t: "
	for _, test := range []struct{ rest, has, lacks string }{
		{"O(pa", "pay", "intro"},
		{"k.", "rent", "pay"},
		{"O(pay(1)) by end", "end_of_quarter", "intro"},
		{"true\nproof\n  in", "intro", "pay"},
		{"true\nproof\n  apply ", "lemma", "intro"},
		{"true\nproof\n  rewrite pe", "permitted_step", "intro"},
	} {
		c.open("a.cl", start+test.rest+"\n\n")
		items := ask[[]completionItem](c, "textDocument/completion", "a.cl", "\n\n")
		has := func(label string) bool {
			return slices.ContainsFunc(items, func(i completionItem) bool { return i.Label == label })
		}
		if !has(test.has) || has(test.lacks) {
			t.Errorf("after %q: %v", test.rest, items)
		}
	}
}

func TestFormatting(t *testing.T) {
	c := connect(t)
	c.open("a.cl", "action  a,b // 😀")
	edits := ask[[]textEdit](c, "textDocument/formatting", "a.cl", "")
	if want := (textEdit{c.find("a.cl", c.texts["a.cl"]), "action a, b // 😀\n"}); len(edits) != 1 || edits[0] != want {
		t.Errorf("got %+v", edits)
	}
}

// TestEveryPrefixOfAFile asks everything at the cursor while a file is typed.
func TestEveryPrefixOfAFile(t *testing.T) {
	text, err := os.ReadFile("../report/testdata/shop.cl")
	if err != nil {
		t.Fatal(err)
	}
	c := connect(t)
	for end := 0; end < len(text); end += 29 {
		c.open("a.cl", string(text[:end])+"\t")
		for _, method := range []string{"hover", "definition", "references", "completion", "documentSymbol", "formatting", "inlayHint"} {
			ask[any](c, "textDocument/"+method, "a.cl", "\t")
		}
	}
}

// pigeons is a claim that takes ages: that 14 pigeons do not fit in 13 holes.
func pigeons() string {
	const holes = 13
	var facts, clauses []string
	for p := range holes + 1 {
		var places []string
		for h := range holes {
			places = append(places, fmt.Sprintf("p%d_%d", p, h))
			for q := range p {
				clauses = append(clauses, fmt.Sprintf("!(p%d_%d and p%d_%[2]d)", p, h, q))
			}
		}
		facts, clauses = append(facts, places...), append(clauses, "("+strings.Join(places, " or ")+")")
	}
	return "fact " + strings.Join(facts, ", ") + "\ntheorem hard: " + strings.Join(clauses, " and ") + " => false\n"
}

func TestHardWorkHidesNothingAndStops(t *testing.T) {
	c := connect(t)
	c.open("a.cl", pigeons()+"theorem easy: true\ntheorem citing: p0_0\nproof\n  apply hard\nqed\n")
	c.await("a.cl", func(n news) bool { return strings.HasPrefix(n.Text, "1 ok") })
	c.replace("a.cl", "hard: ", "hard: false and ")
	c.await("a.cl", func(n news) bool { return n.Settled && n.Version == c.version && strings.HasPrefix(n.Text, "2 ok") })
	c.replace("a.cl", "false and ", "")
	c.await("a.cl", func(n news) bool { return n.Version == c.version })

	// The server waits for all its work before it returns, so this would hang if any went on.
	c.must(c.conn.Call(t.Context(), "shutdown", nil, nil))
	c.must(c.conn.Notify(t.Context(), "exit", nil))
	if !<-c.orderly {
		t.Error("the exit was not orderly")
	}
}

func TestRequestsCanBeCancelled(t *testing.T) {
	c := connect(t)
	c.open("a.cl", pigeons()+"proof\n  auto\nqed\n")
	p, id := c.about("a.cl"), jsonrpc2.ID{Num: 99}
	p.Position = c.find("a.cl", "qed").Start
	for code, stop := range map[int64]func(){
		codeCancelled: func() { c.must(c.conn.Notify(t.Context(), "$/cancelRequest", map[string]jsonrpc2.ID{"id": id})) },
		codeModified:  func() { c.replace("a.cl", "auto", "auto ") },
	} {
		reply, err := c.conn.DispatchCall(t.Context(), "clprove/goals", p, jsonrpc2.PickID(id))
		c.must(err)
		stop()
		if refusal, ok := errors.AsType[*jsonrpc2.Error](reply.Wait(t.Context(), nil)); !ok || refusal.Code != code {
			t.Errorf("the answer is %v, want the code %d", refusal, code)
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	c := connect(t)
	for _, test := range []struct {
		method string
		params any
		code   int64
	}{
		{"no/such", nil, jsonrpc2.CodeMethodNotFound},
		{"textDocument/hover", []int{1}, jsonrpc2.CodeInvalidParams},
		{"textDocument/hover", c.about("closed.cl"), jsonrpc2.CodeInvalidParams},
	} {
		err := c.conn.Call(t.Context(), test.method, test.params, nil)
		if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != test.code {
			t.Errorf("%s: %v", test.method, err)
		}
	}
	c.open("a.cl", "fact p")
	for _, at := range []position{{-1, -1}, {0, 99}, {1 << 62, 0}} {
		p := c.about("a.cl")
		p.Position = at
		c.must(c.conn.Call(t.Context(), "textDocument/hover", p, nil))
	}
	if c.conn.Close(); <-c.orderly {
		t.Error("hanging up counts as shutting down")
	}
}

func TestGrammarsHaveEveryKeyword(t *testing.T) {
	for _, path := range []string{"nvim/syntax/clprove.vim", "vscode/syntaxes/clprove.tmLanguage.json"} {
		grammar, err := os.ReadFile("../../../editors/" + path)
		if err != nil {
			t.Fatal(err)
		}
		for _, word := range syntax.Keywords() {
			if !regexp.MustCompile(`[:|]` + word + `[|)]|syntax keyword.* ` + word + `\s`).Match(grammar) {
				t.Errorf("%s lacks %s", path, word)
			}
		}
	}
}

// BenchmarkLargeFile times a first check of 5,000 claims, and an edit of one of them, up to the last verdict.
func BenchmarkLargeFile(b *testing.B) {
	const claims = 5000
	var text strings.Builder
	for i := range claims {
		fmt.Fprintf(&text, "action a%d, b%[1]d\ntheorem t%[1]d: O(a%[1]d . b%[1]d) and F(b%[1]d) => [a%[1]d] P(b%[1]d)\n", i)
	}
	summary := fmt.Sprint(claims, " ok")
	b.Run("open", func(b *testing.B) {
		for c := connect(b); b.Loop(); c.settled("a.cl", summary) {
			c.open("a.cl", text.String())
		}
	})
	b.Run("edit", func(b *testing.B) {
		c := connect(b)
		c.open("a.cl", text.String())
		for c.settled("a.cl", summary); b.Loop(); c.settled("a.cl", summary) {
			c.replace("a.cl", "t7:", "t7: ")
		}
	})
}

func TestJava(t *testing.T) {
	c := connect(t)
	c.open("A.java", "class A {\n  //@ requires n >= 0;\n  static int share(int n) { return 100 / n; }\n}\n")
	if d := c.settled("A.java", "0 ok, 1 failed").list[0]; d.Range != c.find("A.java", "100 / n") {
		t.Errorf("the fault is %+v", d)
	}
	c.replace("A.java", ">=", ">")
	c.settled("A.java", "1 ok")
	c.contains(fmt.Sprint(ask[[]inlayHint](c, "textDocument/inlayHint", "A.java", "")), "✓ proved")
	c.contains(ask[hover](c, "textDocument/hover", "A.java", "share").Contents.Value, "proved")
	c.replace("A.java", "/ n", "/")
	c.settled("A.java", "1 error")
}
