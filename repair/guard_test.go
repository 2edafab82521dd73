package repair_test

import (
	"bytes"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/repair"
)

func TestAFixThatTheGuardRefusesIsWithheldAndTheOthersAreMade(t *testing.T) {
	s := statetest.New("dev")
	s.Custom("acme:index:Thing", "owner", "one", nil, nil)
	// The repair of this entry would take the ID from its outputs, and so make it a second owner.
	s.Custom("acme:index:Thing", "nameless", "", nil, statetest.Map{"id": "one"})
	role := s.Role(s.Root(), "worker")
	want := s.Export()
	statetest.LoseName(role)
	if got := fix(t, s.Export(), repair.Options{IncludeReview: true}); !bytes.Equal(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
