package clprove_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/model/evidence"
	"github.com/clprove/clprove/syntax"
)

func ExampleLoadModels() {
	ctx := context.Background()
	models, err := clprove.LoadModels(ctx, "examples/case_study.cl", clprove.Setting{})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range models {
		claim, _, err := m.ReadClaim(syntax.NewSource("formula", "draft"))
		if err != nil {
			log.Fatal(err)
		}
		judgement, err := m.Check(ctx, claim, evidence.Limits{}, nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(m.Name, judgement.Holds, judgement.Failing)
	}
	// Output:
	// drafted false [lower_and_pay form]
	// paid_once false [lower_and_pay form]
	// repaired true []
}
