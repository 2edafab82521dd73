package doctor_test

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/state"
)

func load(fixture string) *state.State {
	data, err := os.ReadFile("../fixtures/" + fixture + "/state.json")
	if err != nil {
		panic(err)
	}
	st, err := state.Parse(data)
	if err != nil {
		panic(err)
	}
	return st
}

// sentences puts each sentence on a line of its own.
func sentences(text string) string { return strings.ReplaceAll(text, ". ", ".\n") }

func ExampleScan() {
	for _, f := range doctor.Scan(load("autoname-missing"), doctor.Options{}) {
		if f.Severity == doctor.Error && f.Fix != nil && f.Fix.Safe {
			fmt.Printf("%s, line %d, %s: %s\n", f.Check, f.Line, f.Path, f.Fix.Description)
		}
	}
	// Output:
	// autoname-missing, line 40, inputs.name: copy the name from the outputs into inputs.name
	// autoname-missing, line 77, inputs.bucket: copy the name from the outputs into inputs.bucket
}

// A badly damaged state can have millions of findings. This keeps the first of them, and counts the others.
func ExampleScanFunc() {
	var errors atomic.Int64
	first := doctor.ScanFunc(load("autoname-missing"), doctor.Options{}, func(f doctor.Finding) bool {
		return f.Severity == doctor.Error && errors.Add(1) == 1
	})
	fmt.Println(len(first), "of", errors.Load())
	// Output: 1 of 2
}

// A finding without a fix says what there is to decide, and how to carry out each choice.
func ExampleFinding() {
	f := doctor.Scan(load("pending-delete"), doctor.Options{})[0]
	fmt.Printf("%s: %s\n%s\n%s\n", f.Severity.String(), f.Cause, f.URN, f.Message)
	fmt.Printf("%s\n%s\n", f.Effect, sentences(f.Advice))
	for _, choice := range f.Choices {
		fmt.Println(choice.Purpose, choice.Args[:2])
	}
	// Output:
	// warning: replaced objects are still waiting to be deleted
	// urn:pulumi:prod::shop::aws:iam/role:Role::a
	// the old object "a-1111111" is marked for deletion
	// The next update deletes these objects in the cloud, and the preview does not show it.
	// Decide whether each object can be deleted.
	// If so, run `pulumi up`.
	// If an object must stay, or cannot be deleted, forget its entry.
	// The object then stays in the cloud, untracked.
	// keep the object, untracked [edit forget]
}

// A backend writes a state on one line, so there a finding has a column.
func ExampleFinding_column() {
	st, err := state.Parse([]byte(`{"version":3,"deployment":{"resources":[{"urn":"broken","type":"a:b:C"}]}}`))
	if err != nil {
		panic(err)
	}
	f := doctor.Scan(st, doctor.Options{})[0]
	fmt.Println(f.Check, f.Line, f.Column)
	// Output: resource-malformed 1 48
}

// What the state cannot show can be passed in.
func ExampleOptions() {
	findings := doctor.Scan(load("autoname-unlisted"), doctor.Options{
		Autonamed:   map[string][]string{"acme:index/queue:Queue": {"queueName"}},
		Regenerated: map[string][]string{"urn:pulumi:prod::shop::aws:iam/role:Role::new": {"name"}},
	})
	count := map[doctor.Severity]int{}
	for _, f := range findings {
		count[f.Severity]++
	}
	fmt.Println(count[doctor.Error], count[doctor.Warning], count[doctor.Note])
	// Output: 1 1 1
}

func ExampleChecks() {
	for _, check := range doctor.Checks() {
		if check.ID == "manifest-magic" && check.Refused {
			fmt.Printf("%s: %s\n%s\n%s\n%s\n", check.Severity, check.Summary,
				sentences(check.Meaning), check.Effect, check.Advice)
		}
	}
	// Output:
	// error: the manifest's magic does not match its version
	// The field `magic` is a checksum of the manifest's version only.
	// A mismatch does not mean that any resource is damaged.
	// Pulumi refuses the state: preview, up, refresh and import all stop.
	// Recompute it with `stack-doctor fix`.
}
