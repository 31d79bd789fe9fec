package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// awkward means something to a terminal and to each format that is written.
const awkward = "A\x1b[31m\u202e\u009b\a\u2028\n\r\x00</script><img src=x>&\\input{e}%$#_^~|\"];(assert false)--B"

// awkwardFile has that text wherever a text can stand. Its comments and one script hold control characters as they are.
const awkwardFile = `action TEXT, b
action pay(i: Id, p: Party) by p
sort Id
var v: Id
var n: Int
model m {
 state s0 { v = TEXT }
 state s1 { v = "y" }
 s0 -> s1: TEXT
 s1 -> s0: pay(TEXT, TEXT)
}
// RAW
contract k {
 clause c1 TEXT: always O(TEXT) // RAW
   and true
 clause c2 TEXT: always [b]F(TEXT)
 clause c3 "RAW": always [pay(?i, ?p)]O(pay(i, p))
 clause c4 TEXT: always P(TEXT)
}
theorem t1: m |= always [TEXT]v = TEXT
theorem t2: v = TEXT and n > 2 => [TEXT]n > 1
theorem t3: O(TEXT) and v = TEXT and n > 2 => P(TEXT) and n > 1
proof
 intro h
 cases v = "RAW"
 all auto
qed
theorem t4: O(TEXT) => P(b)
proof
 cut v = "RAW"
 close
qed
theorem t5: m complies k
`

var (
	dotString  = regexp.MustCompile(`"(\\.|[^"\\])*"`)
	smvComment = regexp.MustCompile(`--.*|(?m)^warning: .*`)
)

func TestNamesAndTitlesStayText(t *testing.T) {
	const raw, name = "\x1b[31m\u202e", "x\x1b[31m\u202e<img>.cl"
	text := strings.NewReplacer("TEXT", strconv.Quote(awkward), "RAW", raw).Replace(awkwardFile)
	entry, _ := json.Marshal(map[string]any{"done": []string{"pay", awkward, "undeclared" + awkward}, "i": awkward, "p": awkward})
	dir := folderOf(t, map[string]string{
		name: text, "new.cl": strings.Replace(text, "always O(", "always P(", 1),
		"log.jsonl": string(entry) + "\n" + `{"done": ["b"]}`, "m.aut": `des (0,1,1)` + "\n" + `(0,"a` + raw + `\"];x",0)`,
	})
	// Each command with what would be in its output if the text had escaped into the format.
	for command, escaped := range map[string][]string{
		"check FILE --show --trust --junit junit.xml --smt-log queries": nil,
		"check FILE --json":             nil,
		"replay FILE":                   nil,
		"tree FILE t3":                  nil,
		"tree FILE t3 --latex":          {`\input`, "%$#"},
		"rules --with FILE t3":          nil,
		"repl FILE t4":                  nil,
		"translate --with FILE k":       nil,
		"export FILE --to dot":          {"31m", "assert"},
		"export FILE --to smv":          {"31m", "assert"},
		"mc m.aut [any]false --dot -":   {"31m", "];x"},
		"mc m.aut [any]false":           nil,
		"import m.aut":                  nil,
		"conflicts FILE":                nil,
		"conflicts FILE --json":         nil,
		"diff FILE new.cl":              nil,
		"fmt FILE --diff":               nil,
		"monitor FILE log.jsonl":        nil,
		"monitor FILE log.jsonl --json": nil,
		"duties FILE log.jsonl":         nil,
		"report FILE log.jsonl -o -":    {"<img src", "<img>"},
	} {
		args := strings.Fields(strings.ReplaceAll(command, "FILE", name))
		output, status := runIn(t, dir, args...)
		if status == exitBadInput || !strings.Contains(output, "31m") {
			t.Errorf("%s gives status %d, and should show the text:\n%s", command, status, output)
		}
		if strings.HasPrefix(command, "report") { // a warning for the terminal precedes the page
			_, output, _ = strings.Cut(output, "<html")
		}
		checkInert(t, command, output)
		switch {
		case strings.Contains(command, "dot"):
			output = dotString.ReplaceAllString(output, "")
		case strings.Contains(command, "smv"):
			output = smvComment.ReplaceAllString(output, "")
		}
		checkInert(t, command, output, escaped...)
	}

	junit, _ := os.ReadFile(filepath.Join(dir, "junit.xml"))
	var report struct {
		Cases []struct{} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(junit, &report); err != nil || len(report.Cases) != 5 {
		t.Errorf("the JUnit report has %d cases: %v", len(report.Cases), err)
	}
	checkInert(t, "JUnit", string(junit), "<img")
	queries, _ := filepath.Glob(filepath.Join(dir, "queries", "*"))
	if len(queries) == 0 {
		t.Error("Z3 was not asked")
	}
	for _, path := range queries {
		query, _ := os.ReadFile(path)
		checkInert(t, "a query", string(query), "false)--B")
	}
}

func checkInert(t *testing.T, what, output string, escaped ...string) {
	t.Helper()
	for line := range strings.Lines(output) {
		obeyed := strings.ContainsFunc(line, func(r rune) bool {
			return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		})
		if obeyed || slices.ContainsFunc(escaped, func(part string) bool { return strings.Contains(line, part) }) {
			t.Errorf("%s lets the text loose: %.300q", what, line)
		}
	}
}
