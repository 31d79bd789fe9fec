//go:build browser

package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/testing/chromium"
)

func TestBrowser(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.html")
	must(t, os.WriteFile(path, []byte(shopPage(t)), 0o666))
	b := chromium.Launch(t)
	b.Emulate(1280, "light")
	b.Open("file://" + path)

	// Users' text is text.
	b.Expect(fmt.Sprintf(`document.title == %q && one("h1").textContent == document.title`, title), "true")
	b.Expect(`all("script, img, b").length`, "0")
	b.Expect(`one("#contract-1-clause-2 .prose").textContent.startsWith("<img src=x")`, "true")

	// The layout holds.
	b.Expect(`all(".clause").every(c => c.firstElementChild.getBoundingClientRect().right <= c.lastElementChild.getBoundingClientRect().left + 1)`, "true")
	b.Expect(`all("a").filter(a => !document.getElementById(a.getAttribute("href").slice(1))).length`, "0")
	b.Expect(`all(".picture").length`, "5")
	b.Evaluate(`all(".witness").forEach(w => w.open = true)`)
	b.Expect(`all(".picture text").filter(t => { var a = t.getBBox(), r = t.parentNode.firstElementChild.getBBox();
		return a.width == 0 || a.x + a.width > r.x + r.width + 1 || a.y + a.height > r.y + r.height + 1 }).map(t => t.textContent)`, "[]")

	// A proof folds, and so does each of its branches.
	const visibleSteps = `all("#claim-7 .step").filter(s => s.checkVisibility()).length`
	b.Expect(visibleSteps, "0")
	b.Click("#claim-7 .proof > summary")
	b.Expect(visibleSteps, "7")
	b.Click("#claim-7 .branches summary")
	b.Expect(visibleSteps, "6")

	// The timeline is in order, and a mark leads to its violation.
	b.Expect(`var x = n => one('[href="#violation-' + n + '"] circle').cx.baseVal.value; [all(".mark").length, x(1) < x(2), x(2) < x(3), x(3) < x(4), x(4) < x(5)]`, "[5,true,true,true,true]")
	b.Click(".mark.good circle")
	b.Expect(`one(":target .badge").textContent`, `"repaired"`)

	const isLight = `getComputedStyle(one(".card")).backgroundColor.match(/\d+/)[0] > 128`
	b.Press("#claim-5 .proof > summary")
	for scheme, want := range map[string]string{"light": "true", "dark": "false"} {
		for _, width := range []int{1280, 390} {
			b.Emulate(width, scheme)
			b.Expect(isLight, want)
			b.Expect(`[document.documentElement, ...all(".table, figure")].filter(e => e.scrollWidth > e.clientWidth).length`, "0")
			b.Expect(`all(".step code").filter(c => c.checkVisibility() && c.offsetWidth < 200).length`, "0")
			b.Screenshot(fmt.Sprint("report-", width, "-", scheme))
		}
	}

	// Paper is light, and has what is folded on the screen.
	b.Call("Emulation.setEmulatedMedia", `{"media": "print", "features": [{"name": "prefers-color-scheme", "value": "dark"}]}`)
	b.Expect(isLight, "true")
	b.Expect(`all(".step").every(s => s.checkVisibility())`, "true")
	if pdf := b.Call("Page.printToPDF", "{}").Data; !strings.HasPrefix(string(pdf), "%PDF") {
		t.Error("the page does not print")
	}

	if len(b.Requests) != 1 || b.Events["Log.entryAdded"]+b.Events["Page.javascriptDialogOpening"] > 0 {
		t.Errorf("the page fetches %v, with the events %v", b.Requests, b.Events)
	}
}
