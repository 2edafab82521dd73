package commit_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/storetest"
)

func withSecret() *statetest.State {
	s := shop()
	s.Resources[3].Inputs["key"], s.Resources[3].Modified = statetest.Ciphertext("first"), new(time.Unix(1, 0))
	return s
}

func importOver(t *testing.T, live *statetest.State) commit.Import {
	held := live.Export()
	return commit.Import{State: parse(t, withSecret().Export()), Held: held, Current: parse(t, held),
		Place: store.Place{Project: "shop", Stack: "dev"}}
}

func planImport(t *testing.T, in commit.Import) *commit.Change {
	t.Helper()
	change, _, err := commit.PlanImport(in, &storetest.Fake{Data: in.Held, IsLive: true}, commit.Policy{})
	if err != nil {
		t.Fatal(err)
	}
	return change
}

func TestNewerWorkIsRefusedUnlessExpectedOrDiscarded(t *testing.T) {
	for name, work := range map[string]func(*statetest.State){
		"a resource":     func(s *statetest.State) { s.Role(s.Root(), "new") },
		"a deletion":     func(s *statetest.State) { s.Resources = s.Resources[:3] },
		"a delete copy":  func(s *statetest.State) { old := s.Copy(s.Resources[2]); old.Delete, old.ID = true, "old" },
		"an ID":          func(s *statetest.State) { s.Resources[2].ID = "new" },
		"a flag":         func(s *statetest.State) { s.Resources[2].Protect = true },
		"a value":        func(s *statetest.State) { s.Resources[2].Outputs["path"] = "/new" },
		"a removed link": func(s *statetest.State) { s.Resources[3].Dependencies = nil },
		"a destroy":      func(s *statetest.State) { s.Resources = nil },
		"a new key":      func(s *statetest.State) { s.Salt = "new" },
		"a secret": func(s *statetest.State) {
			s.Resources[3].Inputs["key"], s.Resources[3].Modified = statetest.Ciphertext("second"), new(time.Unix(2, 0))
		},
	} {
		live := withSecret()
		work(live)
		in := importOver(t, live)
		in.Unexpected = name == "a destroy"
		expected, discarding := in, in
		expected.Expected, discarding.DiscardNewer = true, true
		got := []error{planImport(t, in).Refusal, planImport(t, expected).Refusal, planImport(t, discarding).Refusal}
		if !slices.Equal(got, []error{commit.ErrNewerWork, nil, nil}) {
			t.Errorf("%s: the refusals are %v", name, got)
		}
	}
}

func TestWhatIsNoNewerWork(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*statetest.State)
		needed bool
	}{
		"the same":    {func(*statetest.State) {}, false},
		"another CLI": {func(s *statetest.State) { s.Manifest.Time = time.Unix(5, 0) }, false},
		"encrypted anew": {func(s *statetest.State) { s.Resources[3].Inputs["key"] = statetest.Ciphertext("again") },
			true},
		"a wrong order": {func(s *statetest.State) { slices.Reverse(s.Resources) }, true},
		"a wrong magic": {func(s *statetest.State) { s.Manifest.Magic = "wrong" }, true},
		"a new stack":   {func(s *statetest.State) { s.Resources = nil }, true},
	} {
		live := withSecret()
		c.change(live)
		if change := planImport(t, importOver(t, live)); change.Refusal != nil || change.Needed() != c.needed {
			t.Errorf("%s: the refusal is %v, and needed is %v", name, change.Refusal, change.Needed())
		}
	}
}

func TestAnotherStacksStateIsAlwaysRefused(t *testing.T) {
	for _, place := range []store.Place{
		{Project: "net", Stack: "dev"}, {Project: "shop", Stack: "prod"}, {Stack: "prod"},
	} {
		in := importOver(t, withSecret())
		in.Place, in.Expected, in.DiscardNewer = place, true, true
		_, _, err := commit.PlanImport(in, &storetest.Fake{IsLive: true}, commit.Policy{})
		if !errors.As(err, new(*commit.OtherStackError)) {
			t.Errorf("into %s the error is %v", place, err)
		}
	}
}

func TestAnImportOverWhatCannotBeRead(t *testing.T) {
	in := importOver(t, withSecret())
	in.Held, in.Current = []byte(`{"version": 3, "checkp`), nil
	fake := &storetest.Fake{Data: in.Held, IsLive: true}
	change, _, _ := commit.PlanImport(in, fake, commit.Policy{})
	receipt, err := change.Commit(t.Context(), func(commit.Event, commit.Receipt) {})
	if err != nil || receipt.Outcome != commit.Written || len(fake.Backups) != 1 {
		t.Errorf("the error is %v, and the receipt %+v", err, receipt)
	}
	previous := withSecret()
	previous.Resources[2].Protect = true
	if in.Previous = parse(t, previous.Export()); planImport(t, in).Refusal != nil {
		t.Error("a previous write with the same objects is taken for newer work")
	}
	previous.Role(previous.Root(), "newer")
	if in.Previous = parse(t, previous.Export()); !errors.Is(planImport(t, in).Refusal, commit.ErrNewerWork) {
		t.Error("an object of the previous write is dropped")
	}
	in.Held = nil
	if refusal := planImport(t, in).Refusal; !errors.Is(refusal, commit.ErrUncompared) {
		t.Errorf("without a backup the refusal is %v", refusal)
	}
}

func TestAnImportThatPulumiWouldRefuseOrThatEmptiesTheStack(t *testing.T) {
	broken, empty := withSecret(), withSecret()
	slices.Reverse(broken.Resources)
	empty.Resources = nil
	for _, file := range []*statetest.State{broken, empty} {
		in := importOver(t, withSecret())
		in.State, in.Expected, in.DiscardNewer = parse(t, file.Export()), true, true
		if planImport(t, in).Refusal == nil {
			t.Errorf("a file of %d resources is not refused", len(file.Resources))
		}
	}
}

func TestAnImportThatGivesAnObjectASecondOwner(t *testing.T) {
	doubled := withSecret()
	doubled.Copy(doubled.Resources[2]).URN += "-again"
	in := importOver(t, withSecret())
	in.State, in.DiscardNewer = parse(t, doubled.Export()), true
	if refusal := planImport(t, in).Refusal; refusal == nil || !strings.Contains(refusal.Error(), "one cloud object") {
		t.Errorf("the refusal is %v", refusal)
	}
	doubled.Resources[2].Protect = true
	in.Current = parse(t, doubled.Export())
	if refusal := planImport(t, in).Refusal; refusal != nil {
		t.Errorf("where the stack has both owners already, the refusal is %v", refusal)
	}
}
