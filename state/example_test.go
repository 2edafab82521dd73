package state_test

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/state"
)

// A backend's checkpoint becomes an export that `pulumi stack import` accepts.
func Example() {
	checkpoint := `{"version":3,"checkpoint":{"latest":{"resources":[` +
		`{"urn":"urn:pulumi:dev::shop::a:b:C::c","type":"a:b:C"}]}}}`
	st, err := state.Parse([]byte(checkpoint))
	if err != nil {
		panic(err)
	}
	export, err := st.Export()
	if err != nil {
		panic(err)
	}
	fmt.Print(string(export))
	// Output: {"version":3,"deployment":{"resources":[{"urn":"urn:pulumi:dev::shop::a:b:C::c","type":"a:b:C"}]}}
}
