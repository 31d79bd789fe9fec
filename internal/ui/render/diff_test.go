package render

import (
	"fmt"
	"strings"
	"testing"
)

func TestDiff(t *testing.T) {
	var long strings.Builder
	for i := range 70_000 { // more distinct lines than there are characters below the surrogates
		fmt.Fprintln(&long, i+1)
	}
	changed := strings.NewReplacer("\n2\n", "\n", "\n69990\n", "\nx\n").Replace(long.String())
	for _, c := range [][3]string{
		{"", "a\t\x1b\n", "@@ -0,0 +1,1 @@\n+a\t\ufffd\n"},
		{"a\nb", "a\nb\n", "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b\n"},
		{long.String(), changed, "@@ -1,5 +1,4 @@\n 1\n-2\n 3\n 4\n 5\n" +
			"@@ -69987,7 +69986,7 @@\n 69987\n 69988\n 69989\n-69990\n+x\n 69991\n 69992\n 69993\n"},
	} {
		if got, want := (Style{}).Diff("a", "b", c[0], c[1]), "--- a\n+++ b\n"+c[2]; got != want {
			t.Errorf("got\n%.500s\nwant\n%s", got, want)
		}
	}
}
