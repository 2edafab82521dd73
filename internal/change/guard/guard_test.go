package guard

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestWhatTheGuardRefuses(t *testing.T) {
	s := statetest.New("dev")
	statetest.LoseName(s.Role(s.Root(), "damaged"))
	s.Role(s.Root(), "healthy")
	must := func(parsed *snapshot.Snapshot, err error) *snapshot.Snapshot {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	before := must(snapshot.Parse(s.Export()))
	edited := func(edits ...snapshot.Edit) *snapshot.Snapshot { return must(before.Apply(edits)) }
	damaged, healthy, name := before.Resources[2], before.Resources[3], property.Keys("inputs", "name")
	s.Resources = s.Resources[:3]
	swapped := edited(snapshot.SetText(damaged, name, "x"), snapshot.Unset(healthy, name))
	for what, c := range map[string]struct {
		after   *snapshot.Snapshot
		refusal string
	}{
		"an old error":           {edited(snapshot.Set(damaged, property.Keys("protect"), "true")), ""},
		"a named removal":        {edited(snapshot.Remove(healthy)), ""},
		"an unnamed removal":     {must(snapshot.Parse(s.Export())), "lacks"},
		"one error for another":  {swapped, "new error"},
		"a link that is now bad": {edited(snapshot.Remove(before.Resources[1])), "provider-missing"},
	} {
		err := Check(before, c.after, Scan(c.after, doctor.Options{}), doctor.Options{})
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %v, want %q", what, err, c.refusal)
		}
	}
}
