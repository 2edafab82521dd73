package released

import (
	"fmt"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

// is only compiles if the pointer is to exactly that type.
func is[T any](*T) {}

// The compiler is what checks the names and their types.
var _ = func(check doctor.Check, choice doctor.Choice, finding doctor.Finding, fix doctor.Fix) {
	is[func([]byte) (*state.State, error)](new(state.Parse))
	is[func(*state.State) ([]byte, error)](new((*state.State).Export))

	is[func() []doctor.Check](new(doctor.Checks))
	is[func(*state.State, doctor.Options) []doctor.Finding](new(doctor.Scan))
	is[func(doctor.Severity) string](new(doctor.Severity.String))
	is[doctor.Severity](new(doctor.Note))
	is[doctor.Severity](new(doctor.Warning))
	is[doctor.Severity](new(doctor.Error))

	is[string](&check.ID)
	is[doctor.Severity](&check.Severity)
	is[string](&check.Summary)
	is[string](&check.Meaning)
	is[string](&check.Effect)
	is[string](&check.Advice)
	is[bool](&check.Refused)

	is[string](&choice.Purpose)
	is[[]string](&choice.Args)

	is[string](&finding.Check)
	is[doctor.Severity](&finding.Severity)
	is[string](&finding.URN)
	is[string](&finding.Path)
	is[int](&finding.Line)
	is[string](&finding.Message)
	is[string](&finding.Cause)
	is[string](&finding.Effect)
	is[string](&finding.Advice)
	is[[]doctor.Choice](&finding.Choices)
	is[*doctor.Fix](&finding.Fix)

	is[string](&fix.Description)
	is[bool](&fix.Safe)
}

var _ = func(evidence doctor.Options, options repair.Options, result repair.Result) {
	is[map[string][]string](&evidence.Autonamed)
	is[map[string][]string](&evidence.Regenerated)

	is[func(*state.State, repair.Options) (*repair.Result, error)](new(repair.Fix))

	is[doctor.Options](&options.Evidence)
	is[bool](&options.IncludeReview)
	is[func(doctor.Finding) bool](&options.Select)
	is[bool](&options.AllowNullSecrets)

	is[*state.State](&result.State)
	is[[]doctor.Finding](&result.Fixed)
	is[[]doctor.Finding](&result.Remaining)
}

func TestSeveritiesKeepTheirNumbersAndNames(t *testing.T) {
	const note, warning, failure = doctor.Note, doctor.Warning, doctor.Error
	got := fmt.Sprintf("%d %[1]s, %d %[2]s, %d %[3]s", note, warning, failure)
	if want := "1 note, 2 warning, 3 error"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
