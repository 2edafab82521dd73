package guard

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func parsed(t *testing.T, s *statetest.State) *snapshot.Snapshot {
	t.Helper()
	result, err := snapshot.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantVerdict(t *testing.T, what string, before, after *snapshot.Snapshot, refusal string) {
	t.Helper()
	err := Check(before, after, Scan(after, doctor.Options{}), doctor.Options{})
	if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
		t.Errorf("%s: got %v, want %q", what, err, refusal)
	}
}

func TestAURNOrIDThatNoEditNamedMustStay(t *testing.T) {
	for what, change := range map[string]func(*statetest.Resource){
		"URN": func(r *statetest.Resource) { r.URN += "x" },
		"ID":  func(r *statetest.Resource) { r.ID += "x" },
	} {
		s := statetest.New("dev")
		r := s.Custom(statetest.Bucket, "logs", "logs", statetest.Map{"bucket": "logs"}, nil)
		before := parsed(t, s)
		change(r)
		wantVerdict(t, what, before, parsed(t, s), "which no edit named")
	}
}

func TestAnObjectMustNotGainAnOwner(t *testing.T) {
	s := statetest.New("dev")
	s.Provider("aws", "west", statetest.Map{"region": "eu-west-1"})
	east := statetest.Reference(s.Provider("aws", "east", statetest.Map{"region": "us-east-1"}))
	const route = "aws:ec2/route:Route"
	s.Custom(route, "a", "one", nil, nil)
	s.Custom(route, "twin", "one", nil, nil)
	s.Custom(route, "other", "two", nil, nil)
	s.Custom(route, "far", "two", nil, nil).Provider = east
	s.Custom(route, "read", "two", nil, nil).External = true
	before := parsed(t, s)
	a, twin, other, far, read := before.All[3], before.All[4], before.All[5], before.All[6], before.All[7]
	set := func(r *snapshot.Resource, key, text string) snapshot.Edit {
		return snapshot.SetText(r, property.Keys(key), text)
	}
	const refused = "would manage one cloud object"
	for what, c := range map[string]struct {
		edit    snapshot.Edit
		refusal string
	}{
		"an old pair":            {snapshot.Set(a, property.Keys("protect"), "true"), ""},
		"an old pair, renamed":   {set(twin, "urn", string(twin.URN)+"2"), ""},
		"an old pair, dissolved": {snapshot.Remove(a), ""},
		"a third owner":          {set(other, "id", "one"), refused},
		"a move to its region":   {set(far, "provider", other.Provider), refused},
		"a reader made an owner": {snapshot.Unset(read, property.Keys("external")), refused},
		"a new entry":            {snapshot.Add(nil, strings.Replace(other.Entry.Raw, "::other", "::new", 1)), refused},
	} {
		after, err := before.Apply([]snapshot.Edit{c.edit})
		if err != nil {
			t.Fatal(err)
		}
		wantVerdict(t, what, before, after, c.refusal)
	}
}

func TestAllSecretsNullAgreesWithTheScan(t *testing.T) {
	null := statetest.Plaintext[*int](nil)
	for _, c := range []struct {
		outputs statetest.Map
		want    bool
	}{
		{nil, false},
		{statetest.Map{"a": null, "b": []statetest.Map{null}}, true},
		{statetest.Map{"a": null, "b": statetest.Plaintext("null")}, false},
		{statetest.Map{"a": null, "b": statetest.Ciphertext("x")}, false},
	} {
		s := statetest.New("dev")
		s.Root().Outputs = c.outputs
		state := parsed(t, s)
		quick, scanned := state.AllSecretsNull(), HasNullSecrets(Scan(state, doctor.Options{}))
		if quick != c.want || scanned != c.want {
			t.Errorf("%v: got %t, and %t from a scan", c.outputs, quick, scanned)
		}
	}
}
