package clprove_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/format/prooffile"
	"github.com/clprove/clprove/sequent"
	"github.com/clprove/clprove/smt"
)

const declarations = "action a, b\nfact p, q\n"

// nearMisses pairs a true claim with a false one that a slight change to its evidence might seem to bear out.
var nearMisses = [][2]string{
	{"theorem t: O(a) => P(a)", "theorem t: P(a) => O(a)"},
	{"theorem t: p and always (p => next p) => always p", "theorem t: always (p => next p) => always p"},
	{"theorem t: (mu Z. [a]Z) => (nu Z. [a]Z)", "theorem t: (nu Z. [a]Z) => (mu Z. [a]Z)"},
	{"theorem t: (p until q) => eventually q", "theorem t: (p unless q) => eventually q"},
	{"conflict a # b\ntheorem t: O(a) and O(b) => false", "theorem t: O(a) and O(b) => false"},
	{"refute t: O(a) => O(a + b)", "refute t: O(a) => O(a | b)"},
	{"satisfy t: O(a) and O(b)", "conflict a # b\nsatisfy t: O(a) and O(b)"},
}

// mutate changes one line, or one word, of an entry's body.
func mutate(random *rand.Rand, lines []string) []string {
	lines = slices.Clone(lines)
	i, j := random.IntN(len(lines)), random.IntN(len(lines))
	words, others := strings.Fields(lines[i]), strings.Fields(lines[j])
	k := random.IntN(len(words))
	switch random.IntN(8) {
	case 0:
		return slices.Delete(lines, i, min(i+1, len(lines)-1))
	case 1:
		lines[i], lines[j] = lines[j], lines[i]
		return lines
	case 2:
		words[k] = others[random.IntN(len(others))]
	case 3:
		words = slices.Insert(words, k, others[random.IntN(len(others))])
	case 4:
		words = slices.Delete(words, k, min(k+1, len(words)-1))
	case 5:
		words[k] = strings.TrimPrefix("*"+words[k], "**")
	case 6:
		words[min(1, len(words)-1)] = sequent.Rule(1 + random.IntN(20)).String()
	default:
		stem := strings.TrimRight(words[k], "0123456789")
		n, _ := strconv.Atoi(words[k][len(stem):])
		words[k] = stem + strconv.Itoa(max(n+random.IntN(7)-3, 0))
	}
	lines[i] = strings.Join(words, " ")
	return lines
}

var namesItsStep = regexp.MustCompile(`t\.clproof:\d+:1: .*(step|state|the model)`)

// TestMutatedEvidence edits saved evidence at random. As it stands, no edit is
// accepted. With its checksum forged, none bears out a false claim.
func TestMutatedEvidence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, pair := range nearMisses {
		honest, dishonest := write(t, "t.cl", declarations+pair[0]), write(t, "t.cl", declarations+pair[1])
		allHold(t, check(t, honest, clprove.Options{Save: true}))
		if r := check(t, dishonest, clprove.Options{})[0]; r.Status != clprove.Fails {
			t.Fatalf("%s is not false", pair[1])
		}
		original := read(t, filepath.Join(honest, "t.clproof"))
		lines := strings.Split(strings.TrimSpace(original), "\n")
		const head, title = "clproof 2\n\n", "claim t\n"
		body, end := lines[3:len(lines)-1], lines[len(lines)-1]
		trueFiles, falseFiles := load(t, honest), load(t, dishonest)
		for range 300 {
			edited := body
			for range 1 + random.IntN(3) {
				edited = mutate(random, edited)
			}
			entry := title + strings.Join(edited, "\n") + "\n"

			overwrite(t, trueFiles[0].ProofPath, head+entry+end+"\n")
			r := clprove.Replay(t.Context(), trueFiles, clprove.Options{})[0]
			if !slices.Equal(edited, body) && (r.Status != clprove.Fails || !namesItsStep.MatchString(r.Reason)) {
				t.Fatalf("%s: %v, %q for\n%s", pair[0], r.Status, r.Reason, entry)
			}

			overwrite(t, falseFiles[0].ProofPath, head+entry+"end "+prooffile.Checksum(entry)+"\n")
			if r := clprove.Replay(t.Context(), falseFiles, clprove.Options{})[0]; r.Status != clprove.Fails {
				t.Fatalf("%s: %v, %q for\n%s", pair[1], r.Status, r.Reason, entry)
			}
		}
	}
}

func TestEveryCutFails(t *testing.T) {
	dir := write(t, "t.cl", declarations+"refute r: O(a) => O(a + b)\ntheorem t: [a]p and [a]q => [a](p and q)")
	allHold(t, check(t, dir, clprove.Options{Save: true}))
	files := load(t, dir)
	whole := strings.TrimSpace(read(t, files[0].ProofPath))
	for length := range len(whole) {
		overwrite(t, files[0].ProofPath, whole[:length])
		if r := clprove.Replay(t.Context(), files, clprove.Options{})[1]; r.Status != clprove.Fails || !strings.Contains(r.Reason, "t.clproof") {
			t.Fatalf("cut to %d bytes: %v, %q", length, r.Status, r.Reason)
		}
	}
}

func TestSavedProofsSurviveChange(t *testing.T) {
	claims := []string{"theorem größe: O(a & b) => P(b)\n", "refute r: O(a) => O(a + b)\n", "satisfy s: p and next !p\n"}
	dir := write(t, "t.cl", declarations+strings.Join(claims, ""))
	check(t, dir, clprove.Options{Save: true})
	saved := read(t, filepath.Join(dir, "t.clproof"))
	slices.Reverse(claims)
	changed := "fact z, q, p\naction extra, b, a\nconflict extra # a\n" + strings.Join(claims, "")
	asOnWindows := "\ufeff" + strings.ReplaceAll(saved, "\n", " \r\n")
	allHold(t, replay(t, write(t, "moved.cl", changed, "moved.clproof", asOnWindows)))
}

func TestSaveSearchesOnlyForWhatChanged(t *testing.T) {
	dir := write(t, "t.cl", declarations+"theorem kept: O(a) => P(a)\ntheorem changed: p => p or q\ntheorem dropped: q => q")
	check(t, dir, clprove.Options{Save: true})
	overwrite(t, filepath.Join(dir, "t.cl"), declarations+"theorem added: [a]true\ntheorem kept: O(a) => P(a)\ntheorem changed: p and q => q")
	for _, r := range check(t, dir, clprove.Options{Save: true}) {
		if r.Status != clprove.Holds || r.Saved != (r.Claim.Name == "kept") {
			t.Errorf("%s: %v, from a saved proof: %v", r.Claim.Name, r.Status, r.Saved)
		}
	}
	allHold(t, replay(t, dir))
	if strings.Contains(read(t, filepath.Join(dir, "t.clproof")), "dropped") {
		t.Error("the proof of a deleted claim is still saved")
	}
}

// citing returns an entry that proves the fact p by citing another claim.
func citing(name, cited string) string {
	entry := fmt.Sprintf("claim %s\ns1 value p\ne1 ref s1\n1 lemma |- e1 cites %s\n", name, cited)
	return entry + "end " + prooffile.Checksum(entry) + "\n"
}

func TestCitations(t *testing.T) {
	for name, c := range map[string]struct{ claims, entries, complaint string }{
		"an axiom":    {"axiom x: p\ntheorem t: p", citing("t", "x"), ""},
		"a later one": {"theorem t: p\ntheorem u: p\naxiom x: p", citing("t", "u") + citing("u", "x"), ""},
		"itself":      {"theorem t: p", citing("t", "t"), "needs this very theorem"},
		"in a circle": {"theorem t: p\ntheorem u: p", citing("t", "u") + citing("u", "t"), "it cites u"},
		"a refute":    {"theorem t: p\nrefute u: p", citing("t", "u"), "not a theorem"},
		"an unproved": {"theorem t: p\ntheorem u: p", citing("t", "u"), "u, which is not proved"},
		"another":     {"axiom x: q\ntheorem t: p", citing("t", "x"), "says something else"},
	} {
		r := replay(t, write(t, "t.cl", declarations+c.claims, "t.clproof", "clproof 2\n"+c.entries))[0]
		if c.complaint == "" && (r.Status != clprove.Holds || !slices.Equal(r.Theorem.Axioms(), []string{"x"})) ||
			c.complaint != "" && (r.Status != clprove.Fails || !strings.Contains(r.Reason, c.complaint)) {
			t.Errorf("citing %s: %v, %q", name, r.Status, r.Reason)
		}
	}
}

func TestReplayWithoutZ3IsUndecided(t *testing.T) {
	dir := write(t, "t.cl", "var x: Int\ntheorem t: x > 1 => x > 0")
	allHold(t, check(t, dir, clprove.Options{Save: true}))
	noZ3 := clprove.Options{Solver: smt.Config{Program: filepath.Join(dir, "no-z3")}}
	if r := clprove.Replay(t.Context(), load(t, dir), noZ3)[0]; r.Status != clprove.Undecided {
		t.Errorf("got %v, %q", r.Status, r.Reason)
	}
}

func TestShardsPartitionTheClaims(t *testing.T) {
	text := declarations
	for i := range 300 {
		text += fmt.Sprintf("theorem t%d: O(a) => P(a)\n", i)
	}
	dir := write(t, "t.cl", text)
	total := 0
	for index := range 4 {
		results := check(t, dir, clprove.Options{Save: true, Shard: clprove.Shard{Index: index, Count: 4}})
		if total += len(results); len(results) < 50 {
			t.Errorf("shard %d has only %d claims", index, len(results))
		}
	}
	if total != 300 {
		t.Errorf("the shards have %d claims", total)
	}
	allHold(t, replay(t, dir))
	for _, r := range check(t, dir, clprove.Options{Save: true}) {
		if !r.Saved {
			t.Fatalf("%s was searched for again", r.Claim.Name)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("gathering left %v", left)
	}
}

// The proofs that a release has saved stay as they are, so that they stand for those that users have saved.
func TestReleasedProofsReplayUnchanged(t *testing.T) {
	for line := range strings.Lines(read(t, "testdata/released_proofs.sha256")) {
		sum, path, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if fmt.Sprintf("%x", sha256.Sum256([]byte(read(t, path)))) != sum {
			t.Errorf("%s is not as it was released; put new claims in a new file", path)
		}
		allHold(t, replay(t, strings.TrimSuffix(path, "proof")))
	}
}

func TestProofsOfTheFirstReleaseOpenAndAreRenewed(t *testing.T) {
	saved := read(t, "testdata/released/t.clproof")
	dir := write(t, "t.cl", read(t, "testdata/released/t.cl"), "t.clproof", saved)
	for _, r := range replay(t, dir) {
		outdated := r.Status == clprove.Undecided && strings.Contains(r.Reason, "has changed since; `clprove check --save` renews it")
		if changed := strings.HasPrefix(r.Claim.Name, "changed"); changed && !outdated || !changed && r.Status != clprove.Holds {
			t.Errorf("%s: %v: %s", r.Claim.Name, r.Status, r.Reason)
		}
	}
	allHold(t, check(t, dir, clprove.Options{Save: true}))
	allHold(t, replay(t, dir))

	// Neither an edit of an old entry, nor one of a claim with a new entry, is put down to the release.
	edited := write(t, "t.cl", read(t, "testdata/released/t.cl"), "t.clproof", strings.Replace(saved, "\ne1 ", "\ne1  ", 1))
	overwrite(t, filepath.Join(dir, "t.cl"), strings.ReplaceAll(read(t, filepath.Join(dir, "t.cl")), "30 days", "2 days"))
	for _, dir := range []string{edited, dir} {
		if r := replay(t, dir)[0]; r.Status != clprove.Fails {
			t.Errorf("%v: %s", r.Status, r.Reason)
		}
	}
}
