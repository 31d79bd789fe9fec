//go:build browser

package serve

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clprove/clprove/internal/testing/chromium"
)

func TestBrowser(t *testing.T) {
	b := chromium.Launch(t)
	for _, user := range []struct {
		width  int
		scheme string
		choose func(selector string)
	}{{1280, "light", b.Click}, {1280, "dark", b.Press}, {390, "light", b.Press}, {390, "dark", b.Click}} {
		c := start(t, shop(t))
		sees := func(text string) {
			b.Await(fmt.Sprintf(`document.body.innerText.includes(%q) && !one(".busy") && !fetching`, text))
		}
		do := func(selector, then string) {
			user.choose(selector)
			sees(then)
		}
		look := func(view string) {
			b.Expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
			b.Expect(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] > 128`, fmt.Sprint(user.scheme == "light"))
			b.Expect(`all("img").length`, "0")
			b.Screenshot(fmt.Sprint(view, "-", user.width, "-", user.scheme))
		}
		b.Emulate(user.width, user.scheme)
		b.Open(c.address)
		sees("1 of 3 hold")
		look("live")

		// A save shows, and what was unfolded stays so.
		user.choose("#claim-2 .proof > summary")
		c.write(strings.Replace(shop(t), "A shop, with", "A store, with", 1))
		sees("A store, with")
		b.Expect(`one("#claim-2 .proof").open`, "true")

		do(".conflict .button", "The seller must not ship the goods")
		do("#tab-try", "No norm is in force")
		b.Evaluate(`one("#argument-0-0-0").value = "<b>A"`)
		do("#act-0-0", `The buyer must pay for order "<b>A"`)
		do("#ahead-0", "Violation of payment")
		look("try")
		do("#do-0-0", "is repaired")
		do("#back", "The buyer must pay a fee")

		do("#tab-prove", "Choose a theorem")
		do("#claim-swap", "Choose a formula")
		b.Evaluate(`one("#item-goal").click()`) // its middle belongs to a part of it
		sees("intro at goal")
		do("#choice-0", "Write into the file")
		do("#item-h .part", "No rule fits there")
		b.Evaluate(`one("#item-h").click()`)
		sees("split h")
		look("prove")
		do("#auto", "✓ proved")
		do("#node-0", "Go back to this goal")
		do("#return", "open")
		do("#auto", "✓ proved")
		do("#save", "The proof is in the file")
		if !strings.Contains(c.read(), "proof\n  auto\nqed") {
			t.Errorf("the file is now\n%s", c.read())
		}
		do("#claim-wrong", "Choose a formula")
		do("#countermodel", "this goal is false")

		do("#tab-systems", "Step through the run")
		do("#run-once", "the start")
		b.Expect(`one(".present text").textContent`, `"shut"`)
		do("#forward", "Back")
		b.Expect(`one(".present text").textContent`, `"ajar"`)
		look("systems")
		b.Call("Page.navigate", `{"url": "about:blank"}`)
		b.Await(`location.protocol == "about:"`)
	}
	for _, address := range b.Requests {
		if !strings.HasPrefix(address, "http://127.0.0.1:") && !strings.HasPrefix(address, "data:") {
			t.Errorf("a page fetches %s", address)
		}
	}
	if b.Events["Log.entryAdded"]+b.Events["Page.javascriptDialogOpening"] > 0 {
		t.Errorf("the browser reports %v", b.Events)
	}
}
