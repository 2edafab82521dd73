package diagnose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// The behaviour is tested through the command, in package cli.

func diagnoseText(text string, state *snapshot.Snapshot) (Result, error) {
	log, err := preview.ParseWithMessages([]byte(text))
	if err != nil {
		return Result{}, err
	}
	run, err := log.For(state)
	if err != nil {
		return Result{}, err
	}
	return Run(run, Evidence{State: state})
}

// stateWithRoles returns a state with the bucket assets, and the roles worker0, worker1 and so on.
func stateWithRoles(t testing.TB, roles int) *snapshot.Snapshot {
	s := statetest.New("dev")
	s.Custom(statetest.Bucket, "assets", "assets", statetest.Map{}, statetest.Map{"plan": []int{1}})
	for i := range roles {
		s.Role(s.Root(), fmt.Sprint("worker", i))
	}
	state, err := snapshot.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func FuzzRun(f *testing.F) {
	for _, e := range table {
		for _, sample := range e.Samples {
			f.Add("  aws:s3:Bucket (assets):\n    error: " + sample)
			f.Add("Updating (dev):\n- aws:s3/bucket:Bucket: (delete)\nerror: " + sample + "\nerror: update failed")
		}
	}
	state := stateWithRoles(f, 1)
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range []*snapshot.Snapshot{nil, state} {
			result, _ := diagnoseText(text, s) // most texts are refused
			for _, cause := range result.Causes {
				if cause.Message == "" || cause.Advice == "" || cause.Severity == 0 {
					t.Errorf("%q gives the cause %+v", text, cause)
				}
			}
		}
	})
}

// Each kind of message, once for each resource. The time for a byte should not grow with their number.
func BenchmarkRun(b *testing.B) {
	for _, count := range []int{500, 5000} {
		state := stateWithRoles(b, count)
		for _, e := range table {
			var log strings.Builder
			log.WriteString("Refreshing (dev):\nDiagnostics:\n")
			for i := range count {
				fmt.Fprintf(&log, "  aws:iam:Role (worker%d):\n    error: %s\n\n", i, e.Samples[0])
			}
			b.Run(fmt.Sprint(e.Kind, "/", count), func(b *testing.B) {
				b.SetBytes(int64(log.Len()))
				for b.Loop() {
					if _, err := diagnoseText(log.String(), state); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
