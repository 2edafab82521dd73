package diff_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func parse(t *testing.T, export []byte) *snapshot.Snapshot {
	t.Helper()
	s, err := snapshot.Parse(export)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// sample returns a state, a resource with a secret, and one without.
func sample() (s *statetest.State, secret, plain *statetest.Resource) {
	s = statetest.New("dev")
	s.Provider("aws", "default", nil)
	plain, secret = s.Role(s.Root(), "plain"), s.Role(s.Root(), "secret")
	statetest.Depend(secret, "path", plain, s.Root())
	secret.Inputs["key"], secret.Modified = statetest.Ciphertext("first"), new(time.Unix(1, 0).UTC())
	plain.Inputs["list"], plain.Inputs["size"] = []string{"a", "<b"}, 10
	return s, secret, plain
}

// Printed commands hold digests, and must go on working.
func TestTheDigestOfAKnownState(t *testing.T) {
	s, _, _ := sample()
	if got, want := diff.Digest(parse(t, s.Export())), "1987c3cf81530c0c"; got != want {
		t.Errorf("the digest is %s, want %s", got, want)
	}
}

func TestWhatChangesTheDigest(t *testing.T) {
	type resource = *statetest.Resource
	base, _, _ := sample()
	want := diff.Digest(parse(t, base.Export()))
	for name, c := range map[string]struct {
		change  func(s *statetest.State, secret, plain resource)
		changes bool
	}{
		"order":    {func(s *statetest.State, _, _ resource) { slices.Reverse(s.Resources) }, false},
		"manifest": {func(s *statetest.State, _, _ resource) { s.Manifest.Time = time.Unix(9, 0) }, false},
		"pending": {func(s *statetest.State, _, r resource) {
			s.Pending = append(s.Pending, statetest.Operation("updating", r))
		}, false},
		"ciphertext": {func(_ *statetest.State, r, _ resource) {
			r.Inputs["key"] = statetest.Ciphertext("again")
		}, false},
		"plaintext": {func(_ *statetest.State, r, _ resource) {
			r.Inputs["key"] = statetest.Plaintext("shown")
		}, false},
		"order of links": {func(_ *statetest.State, r, _ resource) { slices.Reverse(r.Dependencies) }, false},
		"time zone": {func(_ *statetest.State, r, _ resource) {
			r.Modified = new(r.Modified.In(time.FixedZone("", 3600)))
		}, false},
		"time alone": {func(_ *statetest.State, _, r resource) {
			r.Modified, r.SourcePosition = new(time.Unix(2, 0)), "x"
		}, false},
		"null": {func(_ *statetest.State, _, r resource) { r.Inputs["none"] = nil }, false},

		"time of a secret": {func(_ *statetest.State, r, _ resource) { r.Modified = new(time.Unix(2, 0)) }, true},
		"secrecy":          {func(_ *statetest.State, r, _ resource) { r.Inputs["key"] = "first" }, true},
		"key":              {func(s *statetest.State, _, _ resource) { s.Salt = "other" }, true},
		"a second entry":   {func(s *statetest.State, _, r resource) { s.Copy(r) }, true},
		"ID":               {func(_ *statetest.State, _, r resource) { r.ID = "other" }, true},
		"flag":             {func(_ *statetest.State, _, r resource) { r.RetainOnDelete = true }, true},
		"order of a list":  {func(_ *statetest.State, _, r resource) { r.Inputs["list"] = []string{"<b", "a"} }, true},
		"type of a value":  {func(_ *statetest.State, _, r resource) { r.Inputs["size"] = "10" }, true},
		"false":            {func(_ *statetest.State, _, r resource) { r.Inputs["on"] = false }, true},
		"swapped values":   {func(_ *statetest.State, a, b resource) { a.ID, b.ID = b.ID, a.ID }, true},
	} {
		s, secret, plain := sample()
		c.change(s, secret, plain)
		if changed := diff.Digest(parse(t, s.Export())) != want; changed != c.changes {
			t.Errorf("%s: the digest changed: %v", name, changed)
		}
	}

	forms := statetest.Layouts(base.Export())
	forms["checkpoint"] = statetest.Checkpoint("dev", base.Export())
	for from, to := range map[string]string{
		`"size": 10`:     `"size": 1e1`,
		`<b`:             `\u003cb`,
		`"custom": true`: `"custom": true, "sequenceNumber": 2, "protect": false, "replaceWith": []`,
	} {
		forms[to] = bytes.ReplaceAll(base.Export(), []byte(from), []byte(to))
	}
	for name, export := range forms {
		if diff.Digest(parse(t, export)) != want {
			t.Errorf("%s: the digest changed", name)
		}
	}
}

// An import goes ahead on the digest alone, so it must see all that the list of differences would.
func TestTheDigestAgreesWithTheDifferences(t *testing.T) {
	for seed := range 500 {
		random := statetest.Rand(seed)
		s := statetest.Random(random)
		before := parse(t, s.Export())
		after, err := snapshot.Parse(statetest.Damage(random, s))
		if err != nil {
			continue
		}
		if a, b := diff.Digests(before, after); a != diff.Digest(before) || b != diff.Digest(after) {
			t.Errorf("seed %d: the digests differ when they are made together", seed)
		}
		d := diff.Stored(before, after)
		if !d.Empty() && diff.Digest(before) == diff.Digest(after) && !hasFaults(after) {
			t.Errorf("seed %d: the digests are equal, but the states differ: %+v", seed, d.Changes)
		}
	}
}

func hasFaults(s *snapshot.Snapshot) bool {
	return slices.ContainsFunc(s.All, func(r *snapshot.Resource) bool { return len(r.Faults) > 0 })
}

func TestTheDigestsOfAnEditAreThoseOfItsTwoStates(t *testing.T) {
	values := []string{`"text"`, `null`, `[2, 1]`, string(bytes.TrimSpace(statetest.Encode(statetest.Ciphertext("c"))))}
	for seed := range 300 {
		random := statetest.Rand(seed)
		s := statetest.Random(random)
		for _, r := range s.Resources {
			r.Modified = new(time.Unix(int64(seed), 0))
		}
		before := parse(t, s.Export())
		set := func() snapshot.Edit {
			field := statetest.Pick(random, []string{"inputs", "inputs", "outputs"})
			path := property.Keys(field, fmt.Sprint("key", random.Int()))
			return snapshot.Set(statetest.Pick(random, before.Resources), path, statetest.Pick(random, values))
		}
		edits := []snapshot.Edit{set(), set(), snapshot.Remove(statetest.Pick(random, before.Resources))}
		after, err := before.Apply(edits)
		if err != nil {
			t.Fatal(err)
		}
		if a, b := diff.Digests(before, after); a != diff.Digest(before) || b != diff.Digest(after) {
			t.Errorf("seed %d: the digests differ when they are made together", seed)
		}
	}
}
