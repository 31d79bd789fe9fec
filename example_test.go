package clprove_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/syntax"
)

func ExampleProve() {
	for _, goal := range []string{"P(a) <=> !F(a)", "O(mail) => O(mail + burn)"} {
		result, err := clprove.Prove(context.Background(), goal)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(goal, "is", result.Verdict)
	}
	// Output:
	// P(a) <=> !F(a) is proved
	// O(mail) => O(mail + burn) is refuted
}

func ExampleCheck() {
	file, err := clprove.LoadText("shop.cl", `
		action order, pay, ship
		contract shop { clause paying: always [order] O(pay) }
		theorem may_pay: shop => [order] P(pay)
		refute must_ship: shop => [order] O(ship)
		satisfy sane: shop and <order>true`)
	if err != nil {
		log.Fatal(err)
	}
	results, err := clprove.Check(context.Background(), []*clprove.File{file}, clprove.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range results {
		fmt.Printf("%s is %v, so the claim %v\n", r.Claim.Name, r.Verdict, r.Status)
	}
	// Output:
	// may_pay is proved, so the claim holds
	// must_ship is refuted, so the claim holds
	// sane is satisfiable, so the claim holds
}

func ExampleTranslate() {
	formula, err := clprove.Translate(syntax.NewSource("example", "O(pay)"), clprove.Setting{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(formula)
	// Output: <pay>ok and [!pay]!ok
}
