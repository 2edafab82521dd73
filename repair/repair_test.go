package repair_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

func fix(t *testing.T, export []byte, options repair.Options) []byte {
	t.Helper()
	st, err := state.Parse(export)
	if err != nil {
		t.Fatal(err)
	}
	result, err := repair.Fix(st, options)
	if err != nil {
		t.Fatal(err)
	}
	fixed, err := result.State.Export()
	if err != nil {
		t.Fatal(err)
	}
	return fixed
}

// Equal bytes show at once that the damage is undone, and that nothing else was touched.
func TestDamageThenFixGivesTheOriginalBytes(t *testing.T) {
	for seed := range 300 {
		random := statetest.Rand(seed)
		s := statetest.Random(random)
		healthy := statetest.Layouts(s.Export())
		for _, r := range slices.Clone(s.Resources) {
			if r.Type == statetest.Role && !r.Delete && random.IntN(2) == 0 {
				statetest.LoseName(r)
			}
			if len(r.Dependencies) > 0 && random.IntN(4) == 0 {
				at := random.IntN(len(r.Dependencies) + 1)
				r.Dependencies = slices.Insert(slices.Clone(r.Dependencies), at, "urn:pulumi:dev::shop::a:b:C::gone")
			}
			if !r.Delete && random.IntN(8) == 0 {
				s.Copy(r)
			}
		}
		s.Manifest.Magic = statetest.Pick(random, []string{s.Manifest.Magic, "wrong"})
		for layout, damaged := range statetest.Layouts(s.Export()) {
			if fixed := fix(t, damaged, repair.Options{}); !bytes.Equal(fixed, healthy[layout]) {
				t.Fatalf("seed %d, %s:\n got %s\nwant %s", seed, layout, fixed, healthy[layout])
			}
		}
	}
}

func TestASecondRunChangesNothing(t *testing.T) {
	for seed := range 500 {
		random := statetest.Rand(seed)
		options := repair.Options{IncludeReview: seed%2 == 0}
		once := fix(t, statetest.Damage(random, statetest.Random(random)), options)
		if !bytes.Equal(fix(t, once, options), once) {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestNullSecretsAreRefused(t *testing.T) {
	s := statetest.New("dev")
	s.Root().Outputs = statetest.Map{"password": statetest.Plaintext[*string](nil)}
	st, err := state.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := repair.Fix(st, repair.Options{}); err == nil {
		t.Error("a state whose secrets are all null was repaired")
	}
}

// FuzzLoad takes any bytes through the loader, the checks and the fixes.
func FuzzLoad(f *testing.F) {
	fixtures, _ := filepath.Glob(filepath.Join("..", "fixtures", "*", "state.json"))
	for _, path := range fixtures {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(statetest.Layouts(data)["minified"])
	}
	f.Add([]byte(`{"stack":"a","latest":{"resources":[null,{"URN":1}],"pending_operations":[1,{}]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		st, err := state.Parse(data)
		if err != nil {
			return
		}
		result, err := repair.Fix(st, repair.Options{IncludeReview: true, AllowNullSecrets: true})
		if err != nil {
			t.Fatal(err)
		}
		export, err := result.State.Export()
		if err != nil {
			return
		}
		var document struct {
			Deployment struct{ Resources []json.RawMessage }
		}
		if err := json.Unmarshal(export, &document); err != nil || len(document.Deployment.Resources) == 0 {
			t.Fatalf("the result is no export with resources (%v):\n%s", err, export)
		}
	})
}
