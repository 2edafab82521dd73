package repair_test

import (
	"fmt"
	"os"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

func ExampleFix() {
	data, err := os.ReadFile("../fixtures/autoname-missing/state.json")
	if err != nil {
		panic(err)
	}
	st, err := state.Parse(data)
	if err != nil {
		panic(err)
	}
	result, err := repair.Fix(st, repair.Options{
		Select: func(f doctor.Finding) bool { return strings.HasSuffix(f.URN, "::worker") },
		// These three are the defaults.
		Evidence: doctor.Options{}, IncludeReview: false, AllowNullSecrets: false,
	})
	if err != nil {
		panic(err)
	}
	export, err := result.State.Export() // ready for `pulumi stack import`
	if err != nil {
		panic(err)
	}
	fmt.Println("fixed:", result.Fixed[0].Path)
	fmt.Println("remaining:", result.Remaining[0].Path)
	fmt.Println("added bytes:", len(export)-len(data))
	// Output:
	// fixed: inputs.name
	// remaining: inputs.bucket
	// added bytes: 98
}
