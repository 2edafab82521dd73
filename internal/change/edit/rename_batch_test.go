package edit

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// randomRenames returns a migration whose steps often meet each other's old and new names.
func randomRenames(random *rand.Rand, s *snapshot.Snapshot) string {
	name := func() string {
		if random.IntN(2) == 0 {
			return fmt.Sprint("new", random.IntN(12))
		}
		return jsonscan.Quote(statetest.Pick(random, s.Resources).Parts.Name)
	}
	text := "version: 1\nsteps:\n"
	for range 1 + random.IntN(6) {
		urn, to := jsonscan.Quote(string(statetest.Pick(random, s.Resources).URN)), fmt.Sprint("new", random.IntN(12))
		text += statetest.Pick(random, []string{
			"- rename: {urn: " + urn + ", to: " + to + "}\n",
			"- rename: {urn: " + urn + ", to: " + name() + "}\n",
			"- rename: {name: " + name() + ", to: " + to + "}\n",
			"- rename: {name: " + name() + ", under: " + urn + ", to: " + to + "}\n",
			"- protect: {name: " + name() + "}\n",
		})
	}
	return text
}

func stepByStep(m *Migration, s *snapshot.Snapshot, matches *Matches) (Outcome, error) {
	total := Outcome{State: s}
	for _, step := range m.steps {
		if err := step.apply(&total, matches); err != nil {
			return Outcome{}, err
		}
	}
	return total, nil
}

func TestABatchOfRenamesDoesWhatItsStepsDo(t *testing.T) {
	describe := func(o Outcome, err error) string {
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(o.Notes, o.State.Deployment.Raw)
	}
	changed := 0
	for seed := range 600 {
		random := statetest.Rand(seed)
		built := statetest.Random(random)
		export := built.Export()
		if seed%3 == 0 {
			export = statetest.Damage(random, built)
		}
		s, err := snapshot.Parse(export)
		if err != nil || len(s.Resources) == 0 {
			continue
		}
		text := randomRenames(random, s)
		m, err := ParseMigration([]byte(text))
		if err != nil {
			continue // a damaged URN is no selector
		}
		batched, single := m.Matches(), m.Matches()
		outcome, err := m.run(s, batched)
		got := fmt.Sprint(describe(outcome, err), batched.Unmatched())
		if want := fmt.Sprint(describe(stepByStep(m, s, single)), single.Unmatched()); got != want {
			t.Fatalf("seed %d:\n%s\n got %s\nwant %s", seed, text, got, want)
		}
		if err == nil && outcome.State != s {
			changed++
		}
	}
	if changed < 200 {
		t.Errorf("only %d migrations changed their state", changed)
	}
}
